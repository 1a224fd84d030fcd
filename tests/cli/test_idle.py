"""`carry ingest` with nothing new: the quick route says what the full one would, and misses no work."""

import os
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from carryforward import watchlist
from carryforward.cli import idle, intake, output, rehearsal
from carryforward.hook import disk
from carryforward.upkeep import installing
from tests.chats import agent, chat
from tests.conftest import Result
from tests.repositories import git, repository, worked_in
from tests.rules import LINT, MONEY
from tests.scripted_model import ScriptedModel, answer, item


@pytest.fixture
def quick(capsys):
    """None where it falls through."""

    def call(*arguments):
        capsys.readouterr()
        result = Result(idle.answered(arguments), *capsys.readouterr())
        assert result.status is not None or result.out == result.err == ""
        return None if result.status is None else result

    return call


def write(path, text="", mode="w"):
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8") as file:
        file.write(text)


@pytest.mark.parametrize(
    ("arguments", "status"), [((), 0), (("chats",), 3), (("--project", "shop", "chats"), 3), (("--project=blog",), 1)]
)
def test_it_answers_as_the_full_route_does_from_the_first_pass_on(carry, quick, arguments, status):
    worked_in(Path.cwd(), "s1", MONEY), chat(1, agent("Nobody asked."))
    write(chat(2, LINT), "{broken\n", "a")
    carry("ingest", *arguments)
    plain, as_json = quick(*arguments), quick(*arguments, "--json")
    assert plain.status == status
    assert (plain, as_json) == (carry("ingest", *arguments), carry("ingest", *arguments, "--json"))


def test_it_misses_no_change(carry, quick, home, monkeypatch):
    repository(Path.cwd())
    write("schema.sql")
    log = worked_in(Path.cwd(), "s1", MONEY, "Use the stub client until schema.sql changes.")
    carry("ingest")
    [tree] = (home / "projects").iterdir()
    files = [
        log.with_name("s2.jsonl"),
        log.with_suffix("") / "subagents/a.jsonl",
        log.parent / "memory/MEMORY.md",
        f"{log.parent}-docs/s3.jsonl",
        *("~/.codex/sessions/2026/rollout-1.jsonl", "~/.local/share/opencode/opencode.db", "~/.claude/CLAUDE.md"),
        *(".aider.chat.history.md", ".specstory/history/a.md", "AGENTS.md", ".claude/rules/a.md", ".git/packed-refs"),
        *(home / name for name in ("config.toml", "connections/database", "tombstones/a.json", "carry.db-wal")),
        *(home / "live" / name / "a" for name in ("behind", "queue", "missed", "private")),
        tree / "knowledge/new.md",
    ]
    for path in (Path(file).expanduser().absolute() for file in files):
        assert quick().out == "Ingested 1 transcript: 1 unchanged.\n"
        first_new = [one for one in (path, *path.parents) if not one.exists()][-1]
        write(path, "\n")
        assert quick() is None, path
        (shutil.rmtree if first_new.is_dir() else os.remove)(first_new)
    for name in ("CARRY_BRIEF_TOKENS", "CARRY_DATABASE_URL", "CODEX_HOME", "OPENCODE_DB", "GIT_DIR"):
        with monkeypatch.context() as patch:
            patch.setenv(name, "other")
            assert quick() is None, name
    with monkeypatch.context() as patch:
        patch.setattr(watchlist, "code_stamp", lambda: "upgraded")
        assert quick() is None
    with monkeypatch.context() as patch:
        patch.chdir(home)
        assert quick() is None
    assert [quick(*words) for words in (["--mine"], ["--llm"], ["-h"], ["--project"], ["."])] == [None] * 5
    changes = {
        "a longer transcript": lambda: worked_in(
            Path.cwd(), "s1", MONEY, "Use the stub client until schema.sql changes.", LINT
        ),
        "a commit": lambda: git(".", "commit", "--allow-empty", "--message", "More"),
        "a branch": lambda: git(".", "checkout", "-b", "other"),
        "a watched file": lambda: write("schema.sql", "drop table a;"),
        "the store": lambda: carry("remember", "Always use tabs.", "--project", "blog"),
        "an edit": lambda: write(tree / "INDEX.md", "\n", "a"),
        "the hooks' table": lambda: [path.unlink() for path in home.glob(f"cache/*/{disk.TABLE}")],
        "a removed transcript": log.unlink,
    }
    record = disk.load(file := idle.record_file((), None))
    for name, change in changes.items():
        assert quick(), name
        change()
        assert quick() is None, name
        disk.save(file, record | {"digest": watchlist.digest_now(record["watched"])})  # quicker than an ingest
    write(file, "[]")
    assert quick() is None


def test_a_file_deep_in_a_named_folder_is_seen(carry, quick):
    chat(1, MONEY, folder="chats/old")
    carry("ingest", "chats")
    assert quick("chats").status == 0
    chat(2, LINT, folder="chats/old")
    assert quick("chats") is None


def test_what_arrives_while_the_record_is_made_is_left_for_the_next_pass(carry, quick, monkeypatch):
    chat(1, MONEY)
    with monkeypatch.context() as patch:
        arrivals = iter([lambda: None, lambda: chat(2, LINT)])
        patch.setattr(intake, "tell", lambda *_: next(arrivals)())
        carry("ingest", "chats")
    assert quick("chats") is None
    assert carry("ingest", "chats").out == "Ingested 2 transcripts: 1 new, 1 unchanged.\n"


def test_it_holds_until_a_date_passes(carry, quick, monkeypatch):
    today = datetime.now(UTC)
    chat(1, f"No deploys until {today + timedelta(days=3):%F}.")
    carry("ingest", "chats")
    for days, holds in ((2, True), (5, False)):
        monkeypatch.setattr(time, "time", (today + timedelta(days=days)).timestamp)
        assert bool(quick("chats")) is holds


def test_a_model_has_to_have_read_everything(carry, quick, monkeypatch):
    model = ScriptedModel(monkeypatch)
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    chat(1, "cents would be safer")
    assert "result stands for 1 session" in carry("ingest", "chats").err
    assert quick("chats") is None
    model.will_say(answer(item("cents would be safer")))
    carry("ingest", "chats")
    assert quick("chats") == carry("ingest", "chats")


def test_a_project_with_a_team_leaves_no_record(carry, quick, space):
    chat(1, MONEY)
    carry("ingest", "chats", "--project", "shop")
    write(space.link, "{}")
    rehearsal.leave_record([Path("chats")], "shop")
    assert quick("chats", "--project", "shop") is None


@pytest.mark.parametrize("has_hooks", [True, False])
def test_the_question_about_a_model_is_not_skipped(carry, quick, monkeypatch, has_hooks):
    chat(1, MONEY)
    carry("ingest", "chats")
    monkeypatch.setattr(output, "interactive", lambda: True)
    monkeypatch.setattr(installing, "has_hooks", lambda _: has_hooks)
    rehearsal.leave_record([Path("chats")], None)
    assert (quick("chats") is None) is has_hooks
    assert quick("chats", "--json").json["unchanged"] == 1


def test_forgotten_words_are_in_no_record(carry, home):
    chat(1, "Never deploy to Zanzibar.", folder="zanzibar")
    carry("ingest", "zanzibar")
    assert len(disk.listed(str(home / disk.IDLE))) == 1
    carry("forget", "Zanzibar", "--yes")
    assert disk.listed(str(home / disk.IDLE)) == []
    carry("ingest", "zanzibar")
    assert disk.listed(str(home / disk.IDLE)) == []


def test_the_command_takes_the_route_and_loads_no_library(carry):
    chat(1, MONEY)
    code = "import sys; from carryforward.cli import main\ntry: main()\nfinally: print('msgspec' in sys.modules)"
    carry("ingest", "chats")
    done = subprocess.run([sys.executable, "-c", code, "ingest", "chats"], capture_output=True, text=True, check=True)
    assert done.stdout == "Ingested 1 transcript: 1 unchanged.\nFalse\n"
