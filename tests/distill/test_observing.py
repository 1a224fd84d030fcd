"""Entries that end with a file or a branch, in real git repositories."""

import os
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from carryforward import Memory
from tests.lives import having
from tests.repositories import git, repository
from tests.transcripts.logs import assistant, claude, user

_SESSIONS = count()


@pytest.fixture
def repo():
    folder = repository(Path.cwd())
    git(folder, "branch", "--move", "main")
    return folder


def commit(repo, name, text="x"):
    (repo / name).write_text(text, encoding="utf-8")
    git(repo, "add", name)
    git(repo, "commit", "--message", f"Write {name} as {text}")


def say(words, branch="main", *, ago=60):
    """A session in the current folder. Gives the entries after it."""
    name, said = f"s{next(_SESSIONS)}", datetime.now(UTC) - timedelta(seconds=ago)
    common = {"cwd": str(Path.cwd()), "gitBranch": branch, "timestamp": said.isoformat()}
    turns = user(words, uuid=name, **common), assistant("Understood.", uuid=f"{name}-reply", **common)
    (path := Path.home() / f"{name}.jsonl").write_text(claude(*turns, session=name), encoding="utf-8")
    with Memory() as memory:
        memory.ingest([path])
        return memory.entries()


def later():
    return say("Look at the next ticket.", ago=0)


def test_a_file_that_changes_ends_an_entry_and_a_checkout_does_not(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    commit(repo, "schema.sql")
    assert having(say("Use the stub client until schema.sql changes."), "stub").status == "active"
    os.utime(repo / "schema.sql", (time.time(), time.time()))
    assert having(later(), "stub").status == "active"
    (repo / "schema.sql").write_text("changed", encoding="utf-8")
    assert having(later(), "stub").status_reason == "it has expired: schema.sql has changed"


def test_a_file_that_goes_ends_an_entry(repo):
    commit(repo, "shim.py")
    say("Keep the old import path as long as shim.py exists.")
    commit(repo, "shim.py", "changed")
    assert having(later(), "import").status == "active"
    git(repo, "rm", "shim.py")
    assert having(later(), "import").status_reason == "it has expired: shim.py is gone"


def test_a_merge_ends_what_held_on_the_branch_but_a_new_branch_is_not_merged(repo):
    git(repo, "switch", "--create", "spike")
    assert having(say("Skip the linter on this branch.", "spike"), "linter").status == "active"
    commit(repo, "a.py")
    assert having(later(), "linter").status == "active"
    git(repo, "switch", "main")
    git(repo, "merge", "spike")
    assert having(later(), "linter").status_reason == "it has expired: branch spike is merged or gone"


@pytest.mark.parametrize(("fate", "winner"), [("abandoned", "npm"), ("merged", "pnpm"), ("squashed", "pnpm")])
def test_a_choice_on_a_branch_replaces_mains_only_if_the_work_got_there(repo, fate, winner):
    say("Always use npm.", ago=120)
    git(repo, "switch", "--create", "spike")
    commit(repo, "pnpm-lock.yaml")
    say("We've moved to pnpm.", "spike")
    git(repo, "switch", "main")
    if fate != "abandoned":
        git(repo, "merge", "--squash" if fate == "squashed" else "--no-ff", "--no-commit", "spike")
        git(repo, "commit", "--message", "Change the installer")
    git(repo, "branch", "-D", "spike")
    entries = later()
    assert [entry.value for entry in entries if entry.status == "active" and entry.key] == [winner]
    assert ("abandoned" in having(entries, "pnpm").status_reason) == (fate == "abandoned")


@pytest.mark.parametrize(
    ("file", "before", "after", "rule"),
    [
        ("limits.py", "x", None, "Always put new rate limits in limits.py."),
        ("money.py", "def round_cents(): ...", "def rounded(): ...", "Always round prices with round_cents()."),
        ("package.json", '{"dependencies": {"zod": "3"}}', "{}", "Always validate request bodies with zod."),
    ],
)
def test_a_line_that_names_a_file_symbol_or_dependency_ends_when_that_is_gone(repo, file, before, after, rule):
    commit(repo, file, before)
    assert having(say(rule), "Always").status == "active"
    assert having(later(), "Always").status == "active"
    if after:
        commit(repo, file, after)
    else:
        git(repo, "rm", file)
        git(repo, "commit", "--message", "Remove it")
    entry = having(later(), "Always")
    assert entry.status == "archived" and entry.status_reason.endswith(("gone", "the code", "no longer a dependency"))


@pytest.mark.parametrize(
    "rule",
    [
        "Never import anything from legacy.py.",
        "Always write new code in modern.py instead of legacy.py.",
        "Always put new settings in notyet.py.",
        "Never log card numbers, like you did in legacy.py.",
    ],
)
def test_a_line_stays_where_what_is_gone_was_unwanted_or_never_there(repo, rule):
    commit(repo, "legacy.py")
    commit(repo, "modern.py")
    say(rule)
    git(repo, "rm", "legacy.py")
    git(repo, "commit", "--message", "Remove it")
    assert having(later(), rule).status == "active"


def test_a_rule_from_an_experiment_ends_with_its_deleted_branch(repo):
    commit(repo, "app.py")
    git(repo, "switch", "--create", "spike/actors")
    commit(repo, "actors.py")
    assert having(say("Always send messages through the mailbox.", "spike/actors"), "mailbox").status == "active"
    git(repo, "switch", "main")
    git(repo, "branch", "-D", "spike/actors")
    assert "abandoned" in having(later(), "mailbox").status_reason


def test_a_ban_a_way_of_working_and_a_guard_outlive_an_experiment(repo, carry):
    rules = "Never log card numbers.", "Always run the tests before you commit.", "Always go through the mailbox."
    commit(repo, "app.py")
    git(repo, "switch", "--create", "spike/x")
    commit(repo, "x.py")
    carry("guard", having(say(" ".join(rules), "spike/x"), "mailbox").id, "--runs", "sendmail")
    git(repo, "switch", "main")
    git(repo, "branch", "-D", "spike/x")
    entries = later()
    assert [having(entries, rule).status for rule in rules] == ["active"] * 3
