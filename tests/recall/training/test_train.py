import json
import shlex
import sys
from contextlib import closing

import pytest

from carryforward import CarryError
from carryforward.opening import open_project
from carryforward.recall.notes import curators
from carryforward.recall.notes.note import Note
from carryforward.recall.training import training
from carryforward.recall.training.executor import Program
from carryforward.recall.training.verdict import is_held_back
from tests.hooked import Agent

STEPS = ["drain the queue", ("flush the cache", "Error: the cache is locked"), "restart the service"]
NAMES = [f"Deploy the billing service to region {number}" for number in range(60)]
TASKS = [task for side in (False, True) for task in [name for name in NAMES if is_held_back(name) is side][:8]]
TRAIN = "train", "--project", "shop"


def python(code):
    return shlex.join([sys.executable, "-S", "-c", code])


@pytest.fixture
def deploys(memory):
    memory.add_episode("Deploy the billing service", STEPS, 1)
    for task in TASKS:
        memory.feedback(memory.note(task), 0.5)
    return memory


def reward_fixes(memory):
    for number in range(90):
        features = {"line": 6, "fixed_error": number % 3, "narration": number % 4}
        note = Note(id=str(number), task=f"task {number}", budget=1900, text="", features=features)
        memory.feedback(note, features["fixed_error"] - features["narration"] / 10 - 7)


def test_with_too_few_rewards_it_says_what_is_lacking(carry):
    result = carry(*TRAIN)
    assert result.status == 0
    assert "0 to train on and 0 held back, and each side needs 8" in result.out


def test_winning_weights_are_used_and_their_rewards_are_not_used_twice(memory, carry):
    path = curators.weights_file(memory._space)
    path.parent.mkdir()
    path.write_text('{"narration": 1}', encoding="utf-8")
    reward_fixes(memory)
    assert "The new weights won" in carry(*TRAIN).out
    assert curators.extractive(memory._space).weights["fixed_error"] == 1
    assert "since the last training" in carry(*TRAIN, "--json").json["lacking"]


def test_an_executor_teaches_the_curator_what_to_leave_out(deploys):
    assert "locked" in deploys.note(TASKS[0]).text
    trained = training.with_executor(deploys._space, lambda note: "restart" in note.text and "locked" not in note.text)
    assert (trained.verdict.before, trained.verdict.after) == (0, 1)
    text = deploys.note("Deploy the billing service again").text
    assert "restart the service" in text
    assert "locked" not in text


def test_weights_that_do_not_win_are_not_kept(deploys, carry):
    assert "the old weights stay" in carry(*TRAIN).out
    result = carry(*TRAIN, "--executor", python("print('log\\n0.5')"), "--rounds", 1, "--notes", 2)
    assert "Mean reward: 0.500 with the old weights, 0.500 with the new." in result.out
    assert not curators.weights_file(deploys._space).exists()


def test_a_task_is_not_shown_its_own_later_run(deploys):
    deploys.add_episode(TASKS[0], ["open the billing vault"], 1)
    assert "vault" in deploys.note(TASKS[0]).text
    seen = []
    training.with_executor(deploys._space, lambda note: seen.append(note.text) or 0, rounds=1, notes=2)
    assert any("restart" in text for text in seen)
    assert not any("vault" in text for text in seen)


def test_the_executor_gets_the_task_and_note_and_is_not_run_again_after_a_stop(tmp_path):
    command = python("import sys; open('got', 'a').write(sys.stdin.read()); print(0.25)")
    note = Note(id="a", task="直す", budget=100, text='say "hi"')
    assert [Program(command, 60, tmp_path)(note) for _ in range(2)] == [0.25, 0.25]
    assert json.loads((tmp_path / "work" / "got").read_bytes()) == {"task": note.task, "note": note.text}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-program", "not a command"),
        ("", "not a command"),
        (python("print('fine')"), "must be the reward"),
        (python("print('nan')"), "must be the reward"),
        (python("raise SystemExit('no licence')"), "status 1: no licence"),
    ],
)
def test_a_bad_executor_is_named(tmp_path, command, message):
    with pytest.raises(CarryError, match=message):
        Program(command, 60, tmp_path)(Note(id="a", task="t", budget=100, text=""))


def test_a_model_needs_an_executor_and_the_extra(deploys, carry, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert carry(*TRAIN, "--model", "some/model").status == 2
    result = carry(*TRAIN, "--model", "some/model", "--executor", python("print(1)"))
    assert result.status == 1
    assert "needs the `train` extra" in result.err


def test_the_task_of_a_note_that_a_hook_gave_is_trained_on(monkeypatch):
    Agent("past").turn("Fix the flaky websocket test in the gateway.", reply="The heartbeat raced with the close.")
    monkeypatch.setenv("CARRY_HOOKS_NOTE", "whole")
    monkeypatch.setattr("carryforward.hook.visit._NOTE_SECONDS", 50)
    task = "The websocket test of the gateway is flaky again."
    assert "heartbeat" in Agent("noted").turn(task, reply="This time the websocket port was taken.")
    with closing(open_project()) as space:
        text = training._exercises(space)[task].note(curators.extractive(space)).text
    assert "heartbeat" in text
    assert "port was taken" not in text
