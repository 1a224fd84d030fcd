import pytest

from tests.transcripts.logs import calls, jsonl, read, typed
from tests.transcripts.others import cursor, samples


def test_a_result_in_the_persons_seat_completes_its_call():
    call = {"type": "tool_use", "name": "Read", "input": {"path": "cart.py"}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": "Never edit this.", "is_error": True}
    session = read(jsonl(cursor("assistant", call), cursor("user", result)))
    assert typed(session) == []
    assert [(call.read, call.failed) for call in calls(session)] == [(("cart.py",), True)]


@pytest.mark.parametrize(
    ("date", "started"),
    [
        ("3/21/2026", "2026-03-21 01:00:00+00:00"),
        ("21.3.2026", "2026-03-21 01:00:00+00:00"),
        ("2026/3/4", "2026-03-04 01:00:00+00:00"),
        ("3/4/2026", "None"),
    ],
)
def test_an_exports_date_is_used_unless_it_is_ambiguous(date, started):
    assert str(read(samples("Hi.", "Hello.")["cursor-export"].replace("3/21/2026", date)).started) == started


def test_a_bold_word_in_a_reply_starts_no_turn():
    assert typed(read(samples("Roles?", "Two:\n\n**User**\n\nMay never delete.")["cursor-export"])) == ["Roles?"]
