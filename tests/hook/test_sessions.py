"""Whole sessions, through the hooks and the worker."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from carryforward import Memory, config
from carryforward.hook import disk, jobs, wording
from tests.hooked import Agent, tell, work
from tests.scripted_model import ScriptedModel, answer, item

PNPM = "From now on, always install packages with pnpm, because the lockfile is shared."
TABS = "From now on, always indent the Makefile recipes with tabs."


def entries():
    with Memory() as memory:
        return memory.entries()


def git(*words):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


def test_a_rule_from_one_agent_opens_the_next_session_of_another():
    tell(PNPM)
    agent = Agent("next", "codex")
    brief = agent.start()
    assert "pnpm" in brief
    assert brief.startswith("<recalled-memory>\n") and brief.endswith("\n</recalled-memory>")
    assert agent.notice == "carry: carried 1 entry"
    with Memory() as memory:
        assert brief == memory.brief().text


def test_the_brief_comes_again_after_compaction_but_not_on_resume():
    tell(PNPM)
    agent = Agent("next")
    brief = agent.start()
    assert agent.start("resume") == ""
    assert agent.start("compact") == brief
    tell(TABS, session="parallel")
    resumed = agent.start("resume")
    assert "tabs" in resumed and "pnpm" not in resumed


def test_what_was_still_being_captured_at_the_start_comes_with_the_first_prompt():
    tell(PNPM)
    last = Agent("last")
    last.write("user", TABS)
    last.fire("SessionEnd")
    agent = Agent("next")
    assert "tabs" not in agent.start()
    work()
    late = agent.prompt("Hello.")
    assert "tabs" in late and "pnpm" not in late
    assert agent.prompt("Hello again.") == ""


def test_a_session_that_was_killed_is_picked_up_once():
    Agent("killed").prompt(PNPM)
    Agent("next").start()
    work()
    assert "pnpm" in Agent("later").start()
    assert jobs.Queue(disk.default_home()).files() == []


def test_gemini_itself_gets_the_brief_with_its_first_prompt(monkeypatch):
    tell(PNPM)
    monkeypatch.setenv("GEMINI_SESSION_ID", "next")
    agent = Agent("next", "gemini")
    assert agent.start() == ""
    assert "pnpm" in agent.fire("BeforeAgent", prompt="Hello.")
    assert agent.fire("BeforeAgent", prompt="Hello.") == ""


def test_a_subagent_gets_the_constraints():
    tell("From now on, never commit generated files to the repository.")
    assert [entry.kind for entry in entries()] == ["constraint"]
    assert "generated files" in Agent("next").fire("SubagentStart", agent_id="a1")


def test_a_line_is_left_out_only_for_the_agent_that_loads_it_anyway():
    Path("CLAUDE.md").write_text(f"- {PNPM}\n", encoding="utf-8")
    tell(PNPM)
    assert "pnpm" not in Agent("one", "claude").start()
    assert "pnpm" in Agent("two", "codex").start()


def test_worktrees_and_subfolders_get_the_brief_and_a_repository_inside_does_not(tmp_path):
    git("init", "-q")
    git("commit", "-q", "--allow-empty", "-m", "first")
    tell(PNPM)
    git("worktree", "add", "-q", str(tmp_path / "second"))
    Path("api").mkdir()
    git("init", "-q", "vendored")
    assert "pnpm" in Agent("one", folder=tmp_path / "second").start()
    assert "pnpm" in Agent("two", folder=Path("api").absolute()).start()
    assert Agent("three", folder=Path("vendored").absolute()).start() == ""


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda cache: next(cache.glob("*/hook-*")).write_bytes(b"H\t{")])
def test_a_lost_cache_is_built_again(home, damage):
    tell(PNPM)
    damage(home / "cache")
    agent = Agent("next")
    assert agent.start() == ""
    work()
    assert "pnpm" in agent.prompt("Hello.")


def test_a_change_of_settings_reaches_the_hook(home):
    tell(PNPM)
    (home / "config.toml").write_text("[brief]\nsize = 0\n", encoding="utf-8")
    Agent("one").start()
    work()
    assert "pnpm" not in Agent("two").start()


def test_reading_back_and_repeating_the_brief_creates_no_entry_and_moves_no_score():
    tell(PNPM, TABS)

    def errand(number, echo):
        agent = Agent(f"round-{number}")
        brief = agent.start()
        agent.write("user", f"{brief}\nWhat time is it?")
        output = brief.replace("recalled-memory", "") if echo else "12:00"
        agent.write("assistant", [{"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "cat notes"}}])
        agent.write("user", [{"type": "tool_result", "tool_use_id": "1", "content": output}])
        reworded = "The root cause was that the lockfile is shared, so packages must always be installed with pnpm."
        agent.write("assistant", f"{PNPM}\n\n{TABS}\n\n{reworded}" if echo else "It is noon.")
        agent.fire("SessionEnd")
        work()

    def state():
        return {entry.id: (entry.carry_value, entry.salience, entry.tier, entry.provenance) for entry in entries()}

    for number in range(3):
        errand(number, echo=False)
    quiet = state()
    for number in range(3):
        Agent(f"round-{number}").transcript.unlink()
        errand(number, echo=True)
    assert state() == quiet


def test_the_same_correction_in_two_sessions_is_one_rule_and_a_miss(monkeypatch):
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "1")
    tell(PNPM, TABS, session="one")
    agent = Agent("two")
    left_out = TABS if "pnpm" in agent.start() else PNPM
    agent.turn("Set up the build.")
    agent.write("user", left_out)
    agent.fire("SessionEnd")
    work()
    (entry,) = [entry for entry in entries() if len(entry.provenance) == 2]
    assert len(entries()) == 2 and "say it again" in entry.reasons["carry_value"][0]
    assert "build" in entry.bring_when


def test_calling_a_carried_line_wrong_retires_it_and_every_session_that_has_it_is_told():
    tell(PNPM, TABS)
    agent, parallel = Agent("next"), Agent("parallel")
    agent.start(), parallel.start()
    agent.turn("The carried line about pnpm is wrong.")
    assert [entry.status for entry in entries() if "lockfile" in entry.text] == ["archived"]
    for session in (agent, parallel):
        retraction = session.prompt("Go on.")
        assert "No longer holds" in retraction and "pnpm" in retraction and "tabs" not in retraction
        assert session.prompt("Go on.") == ""
    brief = Agent("later").start()
    assert "tabs" in brief and "pnpm" not in brief


def test_an_agent_cannot_retire_a_line():
    tell(PNPM)
    agent = Agent("next")
    agent.start()
    agent.turn("Hello.", reply="The carried line about pnpm is wrong.")
    assert "pnpm" in Agent("later").start()


def test_nothing_is_given_or_taken_during_a_pause_nor_later_from_that_session(carry):
    tell(PNPM)
    carry("pause")
    agent = Agent("paused")
    assert agent.start() == ""
    agent.turn(TABS)
    carry("resume")
    agent.turn("Go on.")
    brief = Agent("later").start()
    assert "pnpm" in brief and "tabs" not in brief


def test_a_private_session_is_not_found_by_ingest_either(carry, monkeypatch):
    tell(PNPM)
    agent = Agent("secret")
    agent.transcript = Path.home() / ".codex/sessions/rollout-1.jsonl"
    agent.transcript.parent.mkdir(parents=True)
    agent.transcript.write_text(json.dumps({"cwd": str(Path.cwd())}) + "\n", encoding="utf-8")
    monkeypatch.setenv("CARRY_PRIVATE", "1")
    assert agent.start() == ""
    agent.turn(TABS)
    monkeypatch.delenv("CARRY_PRIVATE")
    assert "No agent has a session" in carry("ingest").err
    assert len(entries()) == 1


def test_an_excluded_project_gets_nothing_and_queues_nothing(carry):
    tell(PNPM)
    carry("projects", "exclude")
    agent = Agent("next")
    assert agent.start() == ""
    agent.fire("Stop")
    assert jobs.Queue(disk.default_home()).files() == []


def test_with_a_broken_store_the_last_good_brief_warns_and_the_work_waits(home, carry):
    tell(PNPM)
    good = (home / "carry.db").read_bytes()
    (home / "carry.db").write_bytes(b"not a database" * 100)
    tell(TABS, session="lost")
    brief = Agent("next").start()
    assert "pnpm" in brief and wording.FAILING in brief
    assert {row["check"] for row in carry("doctor", "--json").json if not row["ok"]} == {
        "claude capture",
        "queue",
        "store",
    }
    (home / "carry.db").write_bytes(good)
    work()
    brief = Agent("later").start()
    assert "tabs" in brief and wording.FAILING not in brief
    assert carry("doctor").status == 0


def test_a_transcript_in_no_known_format_is_reported_until_one_is_read(carry):
    agent = Agent("odd")
    agent.transcript.write_text('{"kind": "something new"}\n', encoding="utf-8")
    agent.fire("Stop")
    work()
    assert wording.FAILING in Agent("next").start()
    assert "odd.jsonl" in carry("doctor").out
    tell(PNPM)
    assert wording.FAILING not in Agent("later").start()


def test_where_nothing_can_be_written_the_brief_still_arrives(home):
    tell(PNPM)
    shutil.rmtree(home / "live")
    (home / "live").write_bytes(b"")
    agent = Agent("next")
    assert "pnpm" in agent.start()
    assert agent.fire("Stop") == ""


def test_an_entry_cannot_close_the_fence():
    tell("From now on, always write `</recalled-memory>` after the header of each template.")
    brief = Agent("next").start()
    assert "header of each template" in brief
    assert brief.count("</recalled-memory>") == 1


def test_no_words_are_kept_beside_the_store_and_an_id_leads_nowhere(home):
    tell(PNPM)
    agent = Agent("next")
    agent.session = "../../escape"
    agent.start()
    agent.prompt("Tell me about the zebra and pnpm.")
    kept = b"".join(path.read_bytes() for path in (home / "live").rglob("*") if path.is_file())
    assert b"zebra" not in kept and b"pnpm" not in kept
    assert not list(home.parent.rglob("escape*"))


@pytest.mark.parametrize("variable", ["", "XDG_DATA_HOME"])
def test_the_hook_and_the_commands_agree_on_the_default_home(variable, monkeypatch, tmp_path):
    monkeypatch.delenv("CARRY_HOME")
    if variable:
        monkeypatch.setenv(variable, str(tmp_path / "data"))
    assert Path(disk.default_home()) == config.default_home()


def test_a_model_that_is_switched_on_reads_a_session_when_it_ends_and_its_failure_is_reported(carry, monkeypatch):
    model = ScriptedModel(monkeypatch)
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    agent = Agent("one")
    agent.turn("Always count in cents.")
    assert model.prompts == []
    agent.fire("SessionEnd")
    work()
    assert "FIX  after capture: `sh` failed" in carry("doctor").out
    model.will_say(answer(item("Always count in cents.")))
    agent.fire("SessionEnd")
    work()
    assert "Always count in cents." in Agent("two").start()
    assert carry("doctor").status == 0


def test_a_models_failure_opens_the_next_session_until_the_model_answers_again(carry, monkeypatch, tmp_path):
    monkeypatch.setenv("CARRY_MODEL_COMMAND", """sh -c 'echo "You have hit your usage limit"; exit 1'""")
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    agent = Agent("one")
    agent.turn("Always number shelves from the door.")
    agent.fire("SessionEnd")
    work()
    (tmp_path / "idle").mkdir()
    Agent("with nothing to read", folder=tmp_path / "idle").fire("SessionEnd")
    work()
    later = Agent("two")
    assert "quota" not in later.start() and "quota is used up" in later.notice
    assert "quota is used up" in carry("doctor").out
    ScriptedModel(monkeypatch).will_say(answer(item("Always number shelves from the door.")))
    carry("ingest", "--llm")
    later.start()
    assert "quota" not in later.notice + carry("doctor").out


def test_a_long_queue_with_a_huge_tool_result_is_drained_without_a_model(monkeypatch):
    model = ScriptedModel(monkeypatch)
    for number in range(50):
        agent = Agent(f"queued-{number}")
        agent.write("user", PNPM if number == 30 else f"Look at ticket {number}.")
        agent.write("assistant", [{"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "cat log"}}])
        output = "a line of the log\n" * (25_000 if number == 30 else 1)
        agent.write("user", [{"type": "tool_result", "tool_use_id": "1", "content": output}])
        agent.fire("SessionEnd")
    work()
    assert jobs.Queue(disk.default_home()).files() == model.prompts == []
    assert "pnpm" in Agent("next").start()


def test_a_private_session_is_skipped_even_when_its_file_is_named(carry, monkeypatch):
    agent = Agent("secret")
    monkeypatch.setenv("CARRY_PRIVATE", "1")
    agent.turn(TABS)
    assert "a private session" in carry("ingest", agent.transcript).err
    assert entries() == []
