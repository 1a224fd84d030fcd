"""Settling a conflict."""

import pytest

from carryforward.review import conflicts, undo_log
from carryforward.review.conflicts import Choice
from tests.chats import agent, chat
from tests.scripted_model import ScriptedModel, answer, item

POSTGRES, MONGO = "We use Postgres.", "We also use MongoDB."


def marks(memory):
    return {entry.text: bool(entry.conflicts_with or entry.doubted_by) for entry in memory.brief().items}


def test_keeping_both_serves_both_unmarked_through_a_rebuild_until_it_is_undone(memory, space, carry):
    memory.ingest([chat(1, POSTGRES), chat(2, MONGO)])
    [conflict] = conflicts.every(memory.entries())
    [change] = carry("review", "--keep-both", conflict.challenger.id, "--json", "--project", "shop").json
    assert change["title"] == f'keep both: "{MONGO}" and "{POSTGRES}"'
    memory.ingest(chat(3, POSTGRES))
    memory.rebuild()
    assert marks(memory) == {POSTGRES: False, MONGO: False}
    undo_log.undo(space, change["id"])
    assert not any(entry.status == "active" and entry.text == MONGO for entry in memory.entries())


@pytest.mark.parametrize(("choice", "holding"), [(Choice.LATER, [1]), (Choice.BOTH, [0, 1])])
def test_a_conflict_without_a_key_is_settled_too(memory, space, monkeypatch, choice, holding):
    texts, model = ["Labels are printed in black.", "Labels are printed in blue."], ScriptedModel(monkeypatch)
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    report = {"id": "e1", "text": texts[1], "evidence": [{"turn": 2, "quote": texts[1], "assent": ""}]}
    model.will_say(answer(item(texts[0], "black labels", kind="constraint")), answer(report))
    memory.ingest(chat(1, "only black labels, always"))
    memory.ingest(chat(2, "fix the printer", agent(texts[1])))
    [conflict] = conflicts.every(memory.entries())
    conflicts.settle(space, conflict.challenger.id, choice)
    assert marks(memory) == {texts[at]: False for at in holding}
