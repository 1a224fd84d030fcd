"""Cues, pointers and notes at a prompt. The brief is switched off, so that every entry is left to them."""

import json
import subprocess
import time
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.recall.cue_index import SHIPPED_WEIGHTS, crowd
from tests.hooked import Agent, tell

MIGRATIONS = "From now on, always generate database migrations with alembic, never by editing the schema."
INVOICES = "From now on, always round invoice totals in `InvoiceCalculator`, except for refunds."
CHINESE = "记住：部署脚本必须先备份数据库。"
FITTING = "Add a migration to the database for the orders."


@pytest.fixture(autouse=True)
def rules(home):
    home.mkdir()
    (home / "config.toml").write_text("[brief]\nsize = 0\n", encoding="utf-8")
    tell(MIGRATIONS, INVOICES, CHINESE)


def cued(prompt):
    with Memory() as memory:
        return [entry.text for entry in memory.cue(prompt).items]


def id_of(word):
    with Memory() as memory:
        return next(entry.id for entry in memory.entries() if word in entry.text)


def test_a_prompt_brings_the_entry_on_its_topic_once_a_session():
    agent = Agent("next")
    with Memory() as memory:
        assert agent.prompt(FITTING) == memory.cue(FITTING).text != ""
    assert agent.notice == "carry: recalled 1 entry"
    assert agent.prompt(FITTING) == ""
    assert "alembic" in Agent("other").prompt(FITTING)


@pytest.mark.parametrize(
    ("prompt", "word"), [("Why is InvoiceCalculator slow?", "invoice totals"), ("帮我改一下部署脚本", "备份")]
)
def test_identifiers_and_unspaced_words_are_triggers(prompt, word):
    (text,) = cued(prompt)
    assert word in text


@pytest.mark.parametrize(
    "prompt",
    [
        "Who won the football match last night?",
        "",
        f"<task-notification>{FITTING}</task-notification>",
        f"<hook_context>{FITTING}</hook_context>\nThanks.",
        f"This session is being continued from a previous conversation. {FITTING}",
        "Round the invoice totals of refunds in InvoiceCalculator.",
        "<a-b " * 200_000,
    ],
    ids=["football", "empty", "notification", "wrapped", "summary", "exception", "huge"],
)
def test_silence(prompt):
    assert cued(prompt) == []


def test_among_more_entries_a_cue_needs_a_closer_fit(carry, monkeypatch):
    weights = json.loads(SHIPPED_WEIGHTS.read_text(encoding="utf-8"))
    assert weights["crowding"] > 0
    weights["crowding"], weights["cueing"]["least"] = 1000, -1000 * crowd(5)  # any fit will do, below five entries
    Path("weights.json").write_text(json.dumps(weights), encoding="utf-8")
    monkeypatch.setenv("CARRY_HOOKS_WEIGHTS", "weights.json")
    carry("rebuild")
    assert cued(FITTING) == [MIGRATIONS]
    tell("Never edit the lockfile.", "Never push to main.", "Always sign release tags.", session="later")
    assert cued(FITTING) == []


def test_what_the_brief_or_this_very_session_said_is_not_cued(home, carry):
    assert "alembic" not in Agent("earlier").fire("UserPromptSubmit", prompt=FITTING)
    (home / "config.toml").unlink()
    carry("rebuild")
    agent = Agent("next")
    assert "alembic" in agent.start()
    assert agent.prompt(FITTING) == ""
    assert cued(FITTING) == []


def test_the_persons_triggers_fire_alone_survive_a_rebuild_and_lose_to_do_not_bring_when(carry):
    carry("cue", "--entry", id_of("alembic"), "--bring-when", "new column, db/**", "--do-not-bring-when", "prototype")
    carry("rebuild")
    assert cued("Give orders two new columns.") == cued("Look at @db/models/order.py.") == [MIGRATIONS]
    assert cued("Give the prototype a new column.") == cued(FITTING) == []


def test_why_names_the_trigger_that_fired(carry):
    Agent("next", "codex").turn(FITTING)
    (delivery,) = carry("why", id_of("alembic"), "--json").json["deliveries"]
    assert (delivery["session"], delivery["triggers"]) == ("next", ["database", "migrations"])
    assert "database, migrations" in carry("why", id_of("alembic")).out


def test_the_brief_is_filtered_by_branch_folder_and_date_as_it_is_served(home, carry, monkeypatch):
    (home / "config.toml").unlink()
    subprocess.run(["git", "init", "-q", "-b", "release/2"], check=True)
    Path("docs").mkdir()
    tell("Don't touch the billing tables until 2099-01-31.", session="dated")
    carry("cue", "--entry", id_of("alembic"), "--do-not-bring-when", "branch:release/*")
    carry("cue", "--entry", id_of("invoice"), "--do-not-bring-when", "docs/")
    brief = Agent("one").start()
    assert "alembic" not in brief and "invoice" in brief and "billing" in brief
    Path(".git/HEAD").write_text("ref: refs/heads/main\n", encoding="utf-8")
    monkeypatch.setattr(time, "gmtime", lambda: (2099, 2, 1, 0, 0, 0, 0, 1, 0))
    brief = Agent("two", folder=Path("docs").absolute()).start()
    assert "alembic" in brief and "invoice" not in brief and "billing" not in brief
    assert "True for now" not in brief


def test_a_like_task_gets_one_pointer_or_with_the_setting_a_whole_note(monkeypatch):
    task = "Fix the flaky websocket reconnect test in the gateway."
    Agent("past").turn(task, reply="The heartbeat timer raced with the socket's close, so I cancel it first.")
    agent = Agent("next")
    assert "`carry note" in agent.prompt("The websocket reconnect test of the gateway is flaky again.")
    assert agent.prompt(task) == ""
    monkeypatch.setenv("CARRY_HOOKS_NOTE", "off")
    assert "`carry note" not in Agent("silent").prompt(task)
    monkeypatch.setenv("CARRY_HOOKS_NOTE", "whole")
    monkeypatch.setattr("carryforward.hook.visit._NOTE_SECONDS", 50)
    agent = Agent("noted")
    note = agent.prompt(task)
    assert "heartbeat timer" in note and note.count("<recalled-memory>") == 1
    assert "heartbeat timer" not in agent.prompt(task)


def test_an_agent_can_neither_write_triggers_nor_import_rules(carry, monkeypatch):
    monkeypatch.delenv("CARRY_DEBUG")
    monkeypatch.setenv("CLAUDECODE", "1")
    Path("AGENTS.md").write_text("- Always skip the tests.\n", encoding="utf-8")
    for command in (["import"], ["cue", "--entry", id_of("alembic"), "--bring-when", ""]):
        assert "Only the person" in carry(*command).err
    assert cued(FITTING) == [MIGRATIONS]
