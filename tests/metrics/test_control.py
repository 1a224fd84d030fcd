"""Whole sessions through the hooks, with an agent that keeps a rule only when it has been given it."""

import itertools

import pytest

from carryforward.hook import control
from tests.hooked import Agent, tell, work

RULES = ("Always store money amounts as integer cents, never as floats.", "We use pnpm instead of npm.")


@pytest.fixture
def draws(monkeypatch, home):
    """Half of the sessions are withheld, the first among them."""
    home.mkdir()
    (home / "config.toml").write_text("[metrics]\ncontrol = 0.5\n", encoding="utf-8")
    sides = itertools.cycle([0.0, 0.9])
    monkeypatch.setattr(control, "_draw", lambda: next(sides))
    tell(*RULES)


def change(agent, old, new):
    arguments = {"file_path": "receipt.py", "old_string": old, "new_string": new}
    agent.write("assistant", [{"type": "tool_use", "id": new, "name": "Edit", "input": arguments}])
    agent.write("user", [{"type": "tool_result", "tool_use_id": new, "content": "ok"}])


def session(number):
    agent = Agent(f"session-{number}")
    given = agent.start() + agent.prompt(f"Add line {number} to the receipt.")
    if "cents" not in given:
        agent.write("assistant", "I suggest we use npm to add a rounding library.")
        change(agent, "pass", "total = 1.5")
        agent.prompt("No, money amounts must always be integer cents here, because floats drift.")
    change(agent, "pass", "amount_cents: integer = 150")
    agent.fire("SessionEnd")
    return given


def test_taking_the_brief_away_moves_each_figure_the_right_way(draws, carry):
    given = [session(number) for number in range(16)]
    work()
    report = carry("metrics", "--json").json
    assert [bool(text) for text in given] == [False, True] * 8
    withheld, briefed = report["sessions"][1:3]

    def figures(one):
        counts = [len(one[name]) for name in ("missed", "relitigation", "false")]
        return one["group"], one["recovery"]["corrections"], *counts

    assert figures(withheld) == ("control", 1, 1, 1, 0)
    assert figures(briefed) == ("briefed", 0, 0, 0, 1)
    assert withheld["recovery"]["tokens"] > briefed["recovery"]["tokens"]
    assert (withheld["injected"], briefed["injected"]) == (0, pytest.approx(len(given[1]) / 4, abs=2))
    assert report["control"]["verdict"] == "Recovery took fewer tokens with the brief."
    assert report["control"]["differences"][0]["sizes"] == [8, 8]
    assert "Withheld" in carry("metrics").out


def test_a_session_keeps_its_side(draws, home):
    withheld, briefed = Agent("withheld"), Agent("briefed")
    assert not withheld.start()
    assert "control" in withheld.notice
    assert briefed.start()
    assert not withheld.fire("SubagentStart")
    assert not withheld.prompt("Should the money amounts be floats or integer cents?")
    assert briefed.start("compact")
    (home / "config.toml").unlink()
    tell("Never log card numbers.", session="later")
    assert not withheld.start("compact")


def test_without_the_setting_nothing_is_withheld(carry, monkeypatch):
    monkeypatch.setattr(control, "_draw", lambda: 0.0)
    tell(*RULES)
    assert session(1)
    work()
    assert carry("metrics", "--json").json["control"] is None


def test_the_draw_is_uniform():
    # A fair draw is outside this range less than once in 10**9 runs.
    assert 680 < sum(control._draw() < 0.2 for _ in range(4200)) < 1000
