from pathlib import Path

import pytest

from carryforward.transcripts.reading import documents
from tests.transcripts.logs import jsonl, read, typed
from tests.transcripts.others import blocks, cursor

TIME = "<timestamp>Sunday, Mar 1, 2026, 4:42 PM (UTC)</timestamp>"


def chat(words, *before):
    asked = blocks(*before[:-1], f"{''.join(before[-1:])}\n<user_query>\n{words}\n</user_query>")
    return jsonl(cursor("user", *asked), cursor("assistant", *blocks("Understood.")))


@pytest.mark.parametrize(
    ("stamp", "time"),
    [
        ("Sunday, Mar 1, 2026, 4:42 PM (UTC)", "2026-03-01 16:42:00+00:00"),
        ("Monday, Mar 2, 2026, 12:10 AM (UTC+5:30)", "2026-03-01 18:40:00+00:00"),
        ("Wednesday, September 30, 2026, 9:05\u202fPM (UTC-7)", "2026-10-01 04:05:00+00:00"),
        ("2026-03-01T10:00:00+01:00", "2026-03-01 09:00:00+00:00"),
        ("some day or other", "None"),
    ],
)
def test_a_query_and_its_answer_have_the_time_before_it(stamp, time):
    session = read(chat("Use tabs.", f"<timestamp>{stamp}</timestamp>"))
    assert (typed(session), [str(event.time) for event in session.events]) == (["Use tabs."], [time, time])


def test_a_time_that_was_attached_or_typed_is_not_the_turns():
    other = "<timestamp>2020-01-01T00:00:00Z</timestamp>"
    assert read(chat(f"Parse {other}.", f"<attached_files>{other}</attached_files>", TIME)).events[0].time.year == 2026
    assert read(chat(f"Parse {other}.")).events[0].time is None


def test_a_time_changes_no_id():
    ids = []
    for text in (chat("Use tabs."), chat("Use tabs.", TIME)):
        Path("chat.jsonl").write_text(text, encoding="utf-8")
        (document,) = documents(Path("chat.jsonl"))
        ids.append([document.session.id, *(event.id for event in document.session.events)])
    assert ids[0] == ids[1]


@pytest.mark.parametrize(("older", "newer"), ["ab", "ba"])
def test_the_newer_rule_wins_whatever_the_files_are_called(memory, older, newer):
    for name, day, tool in ((older, "Monday, Mar 2", "yarn"), (newer, "Friday, Apr 3", "pnpm")):
        text = chat(
            f"From now on, always use {tool} to install packages.", f"<timestamp>{day}, 2026, 9:00 AM (UTC)</timestamp>"
        )
        Path(f"{name}.jsonl").write_text(text, encoding="utf-8")
    memory.ingest([Path.cwd()])
    assert ["pnpm" in entry.text for entry in memory.brief().items] == [True]
