"""What the rest of the history adds to a statement."""

import json

import pytest

from carryforward import Memory
from carryforward.distill.rules.weights import SHIPPED_WEIGHTS
from carryforward.errors import CarryError
from carryforward.records.session import Act, Call, Edit, Event, Speaker
from carryforward.transcripts.salience import score
from tests.chats import chat

RULE = "Invoice totals should be rounded per line, because the tax office checks each invoice line."
AGAIN = "The tax office checks each line of an invoice, so totals should be rounded per line."
OTHER = "Invoice totals should not be rounded per line, because the tax office checks each invoice line."


def test_a_point_made_again_in_other_words_is_one_entry_with_both_spans_and_more_value(memory):
    memory.ingest(chat(1, RULE))
    (once,) = memory.entries()
    memory.ingest(chat(2, AGAIN))
    (twice,) = memory.entries()
    assert {span.quote for span in twice.provenance} == {RULE, AGAIN}
    assert twice.carry_value > once.carry_value
    assert "it was said in 2 sessions" in twice.reasons["carry_value"]


def test_the_opposite_in_the_same_words_is_not_merged(memory):
    memory.ingest([chat(1, RULE), chat(2, OTHER)])
    assert sorted(entry.provenance[0].quote for entry in memory.entries()) == sorted([RULE, OTHER])


def test_a_setting_points_at_other_weights(memory, home, tmp_path, monkeypatch):
    memory.ingest(chat(1, RULE))
    weights = json.loads(SHIPPED_WEIGHTS.read_text(encoding="utf-8"))
    weights["said"] = {"bias": 9.0}
    (tmp_path / "fold.json").write_text(json.dumps(weights), encoding="utf-8")
    monkeypatch.setenv("CARRY_SCORING_WEIGHTS", str(tmp_path / "fold.json"))
    before = memory.entries()[0].carry_value
    with Memory(project="shop", home=home) as other:
        other.rebuild()
        assert other.entries()[0].carry_value > before
        (tmp_path / "broken.json").write_text("{}", encoding="utf-8")
        monkeypatch.setenv("CARRY_SCORING_WEIGHTS", str(tmp_path / "broken.json"))
        with pytest.raises(CarryError, match=r"broken\.json"):
            other.rebuild()


def person(text, act=Act.SAY):
    return Event(speaker=Speaker.PERSON, act=act, text=text, line=1, end_line=1)


def edit(old, new):
    call = Call(name="Edit", edits=(Edit("a.py", old, new),))
    return Event(speaker=Speaker.AGENT, act=Act.CALL, line=1, end_line=1, call=call)


def test_salience_rises_from_acknowledgement_to_repeated_correction():
    turns = ["thanks", "Add a footer.", "No, the footer links are wrong.", "No, the footer links are still wrong."]
    values = [found.value for found in score([person(text) for text in turns])]
    assert values == sorted(set(values))


def test_a_revert_and_an_interruption_mark_the_turn():
    events = [edit("a", "b"), person("", Act.INTERRUPT), person("Put the old name back."), edit("b", "a")]
    assert {"an edit was made and then reverted", "said on interrupting the agent"} <= set(score(events)[2].reasons)
