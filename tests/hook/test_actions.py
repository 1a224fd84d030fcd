"""The hook at a tool call: guards, the entries of a file, and the fixes of errors."""

import json
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.cli.app import run
from carryforward.edits import guarding
from carryforward.entries.entry import Author
from carryforward.hook.failures import cause
from carryforward.kinds import Authority
from carryforward.metrics import measuring
from tests.hooked import Agent, tell, work
from tests.scripted_model import ScriptedModel, answer, item

PNPM = "From now on, always use pnpm, never npm."
SCHEMA = "From now on, always keep the columns of db/schema.sql in alphabetical order."
MISSING = "Exit code 1\n/work/a/tests/test_1.py:12: in <module>\nModuleNotFoundError: No module named 'yaml'"


def entry(word):
    with Memory() as memory:
        return next(one for one in memory.entries() if word in one.text)


def carry(*words):
    assert run([*words]) == 0


@pytest.fixture
def guarded():
    tell(PNPM)
    carry("guard", entry("pnpm").id, "--runs", "npm")
    return entry("pnpm")


def is_stopped(agent):
    agent.before("Bash", command="cd web && npm install")
    return agent.denied


def test_a_guard_gives_the_persons_words_and_their_source_each_time_and_is_counted(guarded):
    agent = Agent("next")
    reason = agent.before("Bash", command="npm install")
    assert f'The person said: "{PNPM}"' in reason
    assert guarded.provenance[0].ref in reason
    assert f"lift guard {guarded.id}" in agent.notice
    assert is_stopped(agent)
    assert agent.before("Bash", command="pnpm install") == ""
    agent.turn("Install the packages.")
    carry("rebuild")
    with Memory() as memory:
        assert measuring.report(memory._space).rates["stops"].count == 2
    assert is_stopped(Agent("after the rebuild"))


@pytest.mark.parametrize("ending", [("archive",), ("guard", "--off")])
def test_a_guard_ends_with_its_entry_or_when_it_is_taken_off(guarded, ending):
    carry(*ending, guarded.id)
    assert not is_stopped(Agent("next"))


def test_a_guard_ends_when_the_choice_is_reversed(guarded):
    tell("From now on, use npm instead of pnpm.", session="later")
    assert not is_stopped(Agent("next"))


def test_the_person_lifts_a_guard_for_one_session(guarded):
    typed, by_command, other = Agent("typed"), Agent("by-command"), Agent("other")
    typed.prompt(f"Do not lift guard {guarded.id}.")
    assert is_stopped(typed)
    typed.prompt(f"Ok, please lift guard {guarded.id[:6]}.\nThen try again.")
    assert is_stopped(by_command)
    carry("guard", guarded.id, "--lift")
    assert [is_stopped(agent) for agent in (typed, by_command, other)] == [False, False, True]


def test_an_agent_can_neither_take_off_nor_lift_nor_set_a_guard(guarded, monkeypatch):
    agent = Agent("next")
    assert is_stopped(agent)
    with Memory() as memory:
        assert guarding.turn_off(memory._space, guarded.id, Author(Authority.AGENT)).outcome == "held"
    monkeypatch.setenv("CLAUDECODE", "1")
    assert all(run(["guard", guarded.id, *words]) for words in (["--lift"], ["--off"], ["--runs", "ls"]))
    assert is_stopped(agent)


def test_a_guard_holds_in_a_private_session_without_a_trace_and_not_in_a_pause(guarded, monkeypatch, home):
    with monkeypatch.context() as patch:
        patch.setenv("CARRY_PRIVATE", "1")
        assert is_stopped(Agent("secret"))
    assert not [*home.rglob("secret*")]
    carry("pause")
    assert not is_stopped(Agent("next"))


def test_with_a_damaged_table_the_tool_runs(guarded, home):
    next(home.glob("cache/*/hook-*.tsv")).write_bytes(b"\0")
    assert not is_stopped(Agent("next"))


def test_a_models_guard_is_only_a_proposal(monkeypatch, capsys):
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    said = ["Keep commits small.", "And never call npm here."]
    rule = item("Small commits; no npm.", *said, kind="constraint", guard={"runs": ["npm"]})
    ScriptedModel(monkeypatch).will_say(answer(rule))
    Path("chat.jsonl").write_text(json.dumps({"role": "user", "content": " ".join(said)}), encoding="utf-8")
    with Memory() as memory:
        memory.ingest(["chat.jsonl"])
    assert not is_stopped(Agent("next"))
    carry("guard")
    assert "proposed: stop running `npm`" in capsys.readouterr().out
    carry("guard", entry("Small").id)
    assert f'The person said: "{said[1]}"' in Agent("next").before("Bash", command="npm i")


def test_a_new_guard_says_when_no_hook_would_enforce_it(guarded, capsys):
    carry("guard", guarded.id, "--runs", "yarn")
    assert "carry install" in capsys.readouterr().err
    carry("install", "gemini", "--yes")
    carry("guard", guarded.id, "--runs", "bun")
    assert "carry install" not in capsys.readouterr().err


def test_a_guard_on_what_the_rules_picked_outlives_the_models_reading(guarded, monkeypatch):
    ScriptedModel(monkeypatch).will_say(answer(item("Packages come from pnpm.", PNPM, kind="constraint")))
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    with Memory() as memory:
        memory.ingest([Path.home() / "earlier.jsonl"])
    assert entry("Packages").guard.runs == ("npm",)
    assert is_stopped(Agent("next"))


@pytest.mark.parametrize(
    "call", [{"tool": "Read", "file_path": "db/schema.sql"}, {"tool": "Bash", "command": "cat db/schema.sql"}]
)
def test_a_file_brings_its_entry_once(call):
    tell(SCHEMA, PNPM)
    Path("db").mkdir()
    Path("db/schema.sql").touch()
    agent = Agent("next")
    assert agent.before("Read", file_path="old/schema.sql") == ""
    given = agent.before(**call)
    assert "alphabetical" in given
    assert "pnpm" not in given
    assert agent.before("Edit", file_path="db/schema.sql") == ""
    briefed = Agent("briefed")
    briefed.start()
    assert briefed.before(**call) == ""


def session_with(*calls):
    agent = Agent("earlier")
    agent.write("user", "Please make the tests of the importer run.")
    for command, result in calls:
        if isinstance(command, dict):
            agent.call("Edit", result, **command)
        else:
            agent.call("Bash", result, failed=result.startswith("Exit code"), command=command)
    agent.fire("SessionEnd")
    work()


def after_failure(error, agent=None, command="pytest"):
    return (agent or Agent("next")).fire(
        "PostToolUseFailure", tool_name="Bash", tool_input={"command": command}, error=error
    )


def test_an_error_brings_what_mended_it_whatever_its_paths_and_numbers_once_and_is_counted():
    session_with(("pytest -q", MISSING), ("ls", "a"), ("pip install pyyaml", "Installed"), ("pytest -q", "3 passed"))
    agent, again = Agent("next"), MISSING.replace("/work/a", "/b").replace("12", "7")
    given = after_failure(again, agent)
    assert "It passed after running `pip install pyyaml`." in given
    assert "#L2-L9" in given
    assert after_failure(again, agent) == ""
    assert after_failure(MISSING.replace("yaml", "toml"), Agent("other")) == ""
    agent.write("user", "Run the tests of the exporter.")
    agent.call("Bash", again, failed=True, command="pytest")
    agent.turn("Thanks.")
    with Memory() as memory:
        assert measuring.report(memory._space).rates["errors"].count == 1


@pytest.mark.parametrize(
    "later",
    [
        [("pip install pyyaml", "Installed")],
        [("pip install pyyaml", "Installed"), ("pytest -q", MISSING)],
        [("pip install pyyaml", "Installed"), ("pytest -q", MISSING), ("pytest -q", "3 passed")],
        [({"file_path": "README.md", "old_string": "a", "new_string": "b"}, "ok"), ("pytest -q", "3 passed")],
        [("pytest -q other", "1 passed")],
    ],
    ids=["no pass", "it failed again", "it passed by itself", "an unrelated edit", "another command"],
)
def test_what_no_pass_followed_from_is_no_fix(later):
    session_with(("pytest -q", MISSING), *later)
    assert after_failure(MISSING) == ""


def test_a_reworded_command_is_a_fix_in_any_shells_wording():
    session_with(("python run.py", "Exit code 127\nzsh:1: command not found: python"), ("python3 run.py", "done"))
    assert "`python3 run.py` instead" in after_failure("bash: line 1: python: command not found")


def test_an_edit_that_the_error_points_to_is_a_fix_until_it_is_forgotten():
    error = "Exit code 2\nsrc/env.ts(4,13): error TS2540: Cannot assign to 'MODE' because it is a read-only property."
    edit = {"file_path": "src/env.ts", "old_string": "env.MODE = 1", "new_string": "stubZebra(env, 1)"}
    session_with(("tsc", error), (edit, "ok"), ("tsc", ""))
    assert "changing src/env.ts: `env.MODE = 1` to `stubZebra(env, 1)`" in after_failure(error)
    carry("forget", "stubZebra", "--yes")
    assert after_failure(error, Agent("other")) == ""


def test_a_guard_stays_with_a_rule_that_is_made_more_exact(guarded):
    tell("From now on, use pnpm 9 for this project, not npm.", session="later")
    assert entry("pnpm 9").guard == guarded.guard
    assert is_stopped(Agent("next"))


DAEMON = "Exit code 1\nCannot connect to the Docker daemon at unix:///var/run/docker.sock. Is it running?"


@pytest.mark.parametrize(
    ("calls", "told"),
    [
        (["docker compose up", "open -a Docker", "docker info", "docker compose up"], "running `open -a Docker`."),
        (["pytest", "python --version", "sed -i s/a/b/ x.py", "pytest"], "running `sed -i s/a/b/ x.py`."),
        (["pytest -q", "uv run pytest -q 2>&1 | tail -5"], "running `uv run pytest -q` instead."),
        (["python a.py", ".venv/bin/python a.py"], "running `.venv/bin/python a.py` instead."),
        (["npm install", "npm install --legacy-peer-deps"], "running `npm install --legacy-peer-deps` instead."),
        (["pip install Docker", "pip install requests"], ""),
    ],
)
def test_the_step_that_changed_something_is_named_and_no_bystander(calls, told):
    session_with((calls[0], DAEMON), *((call, "ok") for call in calls[1:]))
    assert after_failure(DAEMON).partition("It passed after ")[2].partition("\n")[0] == told


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("error[E0308]: mismatched types\nerror: could not compile `a`", "error[E0061]: this takes 2 arguments"),
        (
            "a.go:3:2: no required module provides package a.io/b",
            "a.go:3:2: no required module provides package c.io/d",
        ),
        ("sh: 1: vitest: not found", "sh: 1: jest: not found"),
        ("E   ImportError: cannot import name 'a' from 'b'", "npm error ERESOLVE unable to resolve dependency tree"),
    ],
)
def test_two_causes_have_two_keys(one, other):
    assert "" != cause(one)[1] != cause(other)[1] != ""
