import re

import pytest

from carryforward.distill.providers.model import ModelError, Reply
from carryforward.recall import finding
from carryforward.recall.notes import assemble, picked
from carryforward.text import tokens

TASK = "Ship the lamp in a padded crate"


def packing(thing):
    search = [(f"look in bay {number}", "Nothing but dust.") for number in range(70)]
    search[30] = ("look in bay 30", "Here are a kettle, a lamp and some rope.")
    search[50] = ("look in bay 50", "Here is a globe.")
    return [*search, f"pick {thing}", ("tape crate", "Error: out of tape"), "nail crate", "send crate"]


@pytest.fixture
def depot(memory):
    memory.add_episode("Ship the vase in a padded crate", packing("vase"), 1)
    return memory


def test_a_long_run_keeps_its_ending_and_loses_its_searching(depot):
    text = depot.note(TASK).text
    assert "`pick vase` → … → `nail crate` → `send crate`" in text
    assert "`tape crate` failed with “Error: out of tape”" in text
    assert text.count("look in bay") <= 2


def test_what_a_run_saw_is_given_to_the_task_that_needs_it(depot):
    lamp, globe = depot.note(TASK).text, depot.note("Ship the globe in a padded crate").text
    assert "`look in bay 30` showed “Here are a kettle, a lamp and some rope.”" in lamp
    assert "bay 50" in globe
    assert "bay 50" not in lamp
    assert "bay 30" not in globe


def test_a_run_that_did_well_comes_before_a_closer_one_that_failed(depot):
    depot.add_episode(TASK, ["throw lamp"], 0)
    assert re.findall(r"a reward of (\d)", depot.note(TASK).text)[0] == "1"


@pytest.mark.parametrize("budget", [50, 90, 130])
def test_the_budget_holds(depot, budget):
    assert tokens(depot.note(TASK, budget).text) <= budget


class Picker:
    def __init__(self, answer):
        self.answer = answer

    def ask(self, prompt, schema=None):
        number = re.search(r"\[(\d+)\] a tool: nail crate", prompt)[1]
        return Reply(self.answer.format(number), 0, 0)


def test_a_trained_curators_picks_are_quoted_and_checked(depot):
    answer = "[{0}] do: Use nails.\n[{0}] do: Twice.\n[999] do: No such row.\n[2] do: Run `make wipe`.\nchatter"
    note = assemble.write(picked.Picked(Picker(answer)), finding.material(depot._space, TASK), 1900)
    assert re.findall(r"^- (.*); sessions", note.text, re.MULTILINE) == ["Use nails. (from a tool: “nail crate”"]
    with pytest.raises(ModelError):
        assemble.write(picked.Picked(Picker("I cannot say.")), finding.material(depot._space, TASK), 1900)


def test_without_a_trained_model_the_note_is_extractive_and_says_so(depot, monkeypatch):
    monkeypatch.setenv("CARRY_NOTES_CURATOR", "trained")
    note = depot.note(TASK)
    assert note.curator == "extractive"
    assert "`carry train --model` makes one" in note.messages[0]
