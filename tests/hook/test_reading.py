"""When the worker has a model read a session."""

import time
from pathlib import Path

import pytest

from carryforward.distill.providers import daily
from carryforward.hook import jobs, later
from tests.hooked import Agent, work
from tests.scripted_model import ScriptedModel, answer

RULE, OTHER = "Always print labels in black.", "Never ship on Sundays."


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    (scripted := ScriptedModel(monkeypatch)).will_say(*[answer(sessions=2)] * 3)
    return scripted


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on by so many minutes."""

    def by(minutes):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + 60 * minutes)

    return by


def test_an_open_session_is_left_until_it_is_idle_and_any_projects_hook_then_has_it_read(model, wait, tmp_path):
    agent = Agent("one", "codex")
    agent.turn(RULE)
    wait(10)
    agent.turn(OTHER)
    agent.fire("PreCompact")
    wait(10)
    Agent("beside").fire("SessionEnd")
    work()
    assert model.prompts == []
    wait(20)
    (tmp_path / "blog").mkdir()
    Agent("elsewhere", folder=tmp_path / "blog").turn("What time is it?")
    [prompt] = model.prompts
    assert RULE in prompt and OTHER in prompt
    agent.fire("SessionEnd")
    work()
    assert len(model.prompts) == 1


def test_a_session_that_ends_is_read_without_its_open_neighbour(model):
    Agent("open").turn(OTHER)
    (agent := Agent("one")).turn(RULE)
    agent.fire("SessionEnd")
    work()
    [prompt] = model.prompts
    assert RULE in prompt and OTHER not in prompt


def test_a_long_turn_is_not_idleness(model, wait):
    (agent := Agent("one")).turn(RULE)
    wait(14)
    agent.prompt(OTHER)
    wait(5)
    work()
    assert model.prompts == []


def test_a_killed_session_is_read_when_a_later_one_opens(model, wait):
    Agent("killed").prompt(RULE)
    wait(60)
    Agent("next").start()
    work()
    assert RULE in model.prompts[0]


def test_the_daily_cap_is_no_failure_and_the_rest_follows_the_next_day(model, wait, carry, home, monkeypatch):
    daily.book(home, 1_000_000, 799_900)
    (agent := Agent("one")).turn(RULE)
    agent.fire("SessionEnd")
    work()
    (after := Agent("two")).start()
    assert "cap" not in after.notice and model.prompts == later.due(str(home)) == []
    assert "ok   model: 0 sessions read, 1 waiting" in (doctor := carry("doctor")).out and doctor.status == 0
    wait(25 * 60)
    monkeypatch.setattr(daily, "_today", lambda: "2099-01-01")
    work()
    assert len(model.prompts) == 1


def test_a_failure_is_not_tried_again_at_every_turn(model):
    for answered in Path().glob("model.sh.*.answer"):
        answered.unlink()
    (agent := Agent("one")).turn(RULE)
    agent.fire("SessionEnd")
    work()
    Agent("two").turn(OTHER)
    assert len(model.prompts) == 1


def test_a_worker_is_started_only_for_a_mark_whose_time_has_come(home, monkeypatch):
    monkeypatch.undo()
    started = []
    monkeypatch.setattr(jobs.Queue, "_detach", lambda _, module: started.append(module))
    later.put(str(home), "shop", "one", time.time() + 900)
    jobs.Queue(str(home)).start_worker()
    assert started == []
    later.put(str(home), "shop", "one")
    jobs.Queue(str(home)).start_worker()
    assert len(started) == 1
