"""An erasure reads little twice, and still takes what has come in since its plan."""

from carryforward.forget import forgetting, leftovers, trials
from carryforward.store import packing
from tests.chats import agent, chat
from tests.rules import LINT, MONEY
from tests.stored import stored

SAID = "Send it to 12 Larch Lane."


def test_what_came_in_after_the_plan_goes_too(memory, space, home):
    memory.ingest([chat(1, SAID), chat(2, MONEY)])
    plan = forgetting.of_words(space, "12 Larch Lane")
    memory.ingest([chat(1, SAID, LINT), chat(2, MONEY, agent(SAID)), chat(3, SAID)])
    forgetting.erase(space, plan)
    assert leftovers.search(space, plan) == [] and b"larch" not in stored(home)
    assert {entry.text for entry in memory.entries()} == {LINT, MONEY}


def test_words_that_run_over_the_end_of_a_chunk_go(memory, space, home, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "CHUNK_BYTES", 1)
    monkeypatch.setattr(trials, "_MOST_KEPT", 0)
    log = tmp_path / ".aider.chat.history.md"
    opening = "# aider chat started at 2026-03-01 09:00:00\n\n#### Where did it go?\n\n"
    log.write_text(f"{opening}It went to 12\nLarch\nLane today.\n", encoding="utf-8")
    assert memory.ingest([log]).added == 1
    forgetting.erase(space, forgetting.of_words(space, "12 Larch Lane"))
    assert b"larch" not in stored(home) and b"[forgotten] today" in stored(home)
