import json
import re
import shlex
import sys

import pytest

from carryforward.distill.providers.model import ModelError, Reply
from carryforward.recall import finding
from carryforward.recall.notes import assemble
from carryforward.recall.notes.written import Written
from tests.chats import chat
from tests.rules import LINT
from tests.scripted_model import ScriptedModel
from tests.work import invoice_session, login_session

TASK = "Credit notes round their totals wrongly when there is a discount"
CAUSE = "the discount was applied after rounding each row"


class Scripted:
    """Answers with these lines. One with no ref gets that of the record's row which holds its quote."""

    def __init__(self, *lines):
        self.lines, self.prompts = lines, []

    def ask(self, prompt, schema=None):
        self.prompts.append(prompt)
        assert schema["type"] == "object"
        rows = re.findall(r"^\[(\S+)\] (.*)", prompt, re.MULTILINE)
        refs = [next((ref for ref, text in rows if line["quote"] in text), rows[0][0]) for line in self.lines]
        lines = [{"section": "do", "ref": ref} | line for line, ref in zip(self.lines, refs, strict=True)]
        return Reply(f"Here it is:\n```json\n{json.dumps({'lines': lines})}\n```", 0, 0)


@pytest.fixture
def material(memory):
    memory.ingest([invoice_session(), login_session()])
    return finding.material(memory._space, TASK)


def test_the_model_reads_the_episode_and_only_its_true_lines_are_kept(material):
    model = Scripted(
        {"text": "Apply the discount first.", "quote": CAUSE},
        {"text": "No such section.", "quote": CAUSE, "section": "musings"},
        {"text": "Invented quote.", "quote": "the tax was applied twice"},
        {"text": "Wrong ref.", "quote": CAUSE, "ref": "sessions/other#L1"},
        {"text": "Invented command: `make wipe`.", "quote": CAUSE},
        {"text": "Advice from a tool.", "quote": "No module named 'shop'"},
    )
    note = assemble.write(Written(model), material, 1900)
    assert TASK in model.prompts[0]
    assert "No module named" not in model.prompts[0]
    kept = re.findall(r"^- (.*?) \(from (.*?):", note.text, re.MULTILINE)
    assert kept == [("Apply the discount first.", "the agent")]
    assert note.sources[0].endswith("001.jsonl")


def test_a_note_with_no_true_line_is_refused(material):
    with pytest.raises(ModelError):
        assemble.write(Written(Scripted({"text": "Invented.", "quote": "never said by anyone"})), material, 1900)


def test_the_model_is_not_asked_when_nothing_is_relevant(memory, material):
    model = Scripted()
    assert assemble.NOTHING in assemble.write(Written(model), finding.material(memory._space, "football"), 1900).text
    assert model.prompts == []


@pytest.mark.parametrize("answer", [None, "not JSON"])
def test_without_a_usable_model_the_note_is_extractive_and_says_so(material, home, carry, answer):
    model = (
        f"[model]\ncommand = {json.dumps(shlex.join([sys.executable, '-c', f'print({answer!r})']))}" if answer else ""
    )
    (home / "config.toml").write_text(f'[notes]\ncurator = "model"\n{model}', encoding="utf-8")
    result = carry("note", TASK, "--project", "shop")
    assert CAUSE in result.out
    assert "This is the extractive note." in result.err


def test_a_model_that_is_on_writes_the_note_by_default_and_sees_every_rule(memory, monkeypatch):
    memory.ingest([invoice_session(), chat(3, LINT)])
    model = ScriptedModel(monkeypatch)
    assert memory.note(TASK).curator == "extractive" and model.prompts == []
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    ref = memory.brief().items[0].provenance[0].ref
    model.will_say({"lines": [{"section": "holds", "text": "Lint first.", "quote": "run the linter", "ref": ref}]})
    note = memory.note(TASK)
    assert note.curator == "model" and f"## What holds\n- Lint first. (the person's word; {ref})" in note.text
    assert memory.note(TASK).curator == "extractive"  # the model has run out of answers
