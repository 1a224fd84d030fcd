"""`doctor` and `ingest` tell of whatever an agent has kept and we have not read, and of nothing else."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from carryforward.agents.places import editor_folders
from carryforward.hook import disk
from carryforward.hook.jobs import Queue
from tests.agents.test_history import dashed
from tests.transcripts.logs import codex, exchange, jsonl
from tests.transcripts.opencode2 import FIRST_TABLES, SECOND_TABLES, Database, prompt, reply
from tests.transcripts.others import blocks, cursor

RULE = "From now on, always indent the Makefile with tabs, because make rejects spaces."
PACKED = gzip.compress(b'{"role": "user"}', mtime=0)
CLAUDE, CURSOR = ".claude/projects/{slug}", ".cursor/projects/{slug}/agent-transcripts"


def write(name, content):
    path = Path.home() / str(name).format(slug=dashed(Path.cwd()))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rollout(name="rollout-1.jsonl", cwd=None):
    return write(f".codex/sessions/2026/03/01/{name}", codex(*exchange(RULE, "Yes."), cwd=str(cwd or Path.cwd())))


@pytest.fixture
def faults(carry):
    def examine():
        findings = carry("doctor", "--json").json
        return " ".join(one["detail"] for one in findings if not one["ok"] and one["check"] in ("history", "formats"))

    return examine


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".codex/sessions/2026/03/02/rollout-2.jsonl.gz", PACKED),
        (".codex/archived_sessions/rollout-2.jsonl.zst", b"\x28\xb5\x2f\xfd cut"),
        (f"{CLAUDE}/history.parquet", b"PAR1\0"),
        (f"{CLAUDE}/s1/s1.jsonl", '{"type": "user"}'),
        (f"{CURSOR}/chat.txt", "user:\nUse tabs.\n\nassistant:\nYes."),
        (".pi/agent/sessions/{slug}/1.cbor", b"\xa1\0"),
        (".copilot/session-state/s1/events.jsonl.gz", PACKED),
        (".cline/data/tasks/1/ui_messages.json", '[{"type": "say", "text": "Use tabs."}]'),
    ],
)
def test_a_file_that_is_passed_over_is_named(carry, faults, name, content):
    rollout()
    path = write(name, content)
    result = carry("ingest", "--json")
    assert (result.status, [problem["source"] for problem in result.json["problems"]]) == (3, [str(path)])
    assert str(path) in faults()
    path.unlink()
    assert not faults()


def test_what_agents_usually_keep_beside_a_transcript_is_no_fault(carry, faults, tmp_path):
    rollout()
    rollout("thread-2.jsonl", cwd=tmp_path / "other")
    write(f"{CURSOR}/c1/c1.jsonl", jsonl(cursor("user", *blocks("Hello."))))
    for name, content in {
        ".codex/sessions/.DS_Store": b"\0\1",
        ".codex/sessions/2026/03/01/rollout-3.jsonl": "",
        ".codex/sessions/2026/03/01/rollout-4.jsonl.zst.tmp": b"\x28",
        f"{CLAUDE}/summaries.jsonl": '{"type": "summary", "summary": "The user asked"}',
        f"{CLAUDE}/sessions-index.json": '{"role": "user"}',
        f"{CLAUDE}/memory/MEMORY.md": "user: likes tabs",
        f"{CLAUDE}/s1/tool-results/1.txt": "user: root",
        f"{CLAUDE}-admin/history.parquet": b"PAR1\0",
        f"{CURSOR}/c1/c1.jsonl.seen": "12",
        f"{CURSOR}/c1/subagents/c2.jsonl": '{"role": "user"}',
        ".copilot/session-state/s1/workspace.yaml": "cwd: /shop",
        ".cline/data/tasks/1/api_conversation_history.json": '["user", "# Current Working Directory (/blog) Files"]',
    }.items():
        write(name, content)
    database = Database(FIRST_TABLES, SECOND_TABLES, "CREATE TABLE session_tag (session_id, tag)")
    database.run("INSERT INTO session_tag VALUES ('ses_a', 'red')")
    assert (carry("ingest").status, faults()) == (0, "")


def test_a_transcript_of_no_known_project_is_settled_by_naming_it(carry, faults):
    path = write(".codex/sessions/chat.json", json.dumps([{"role": "user", "content": RULE}]))
    assert str(path) in faults()
    assert (carry("ingest", path).status, faults()) == (0, "")


@pytest.mark.parametrize("upgraded", [False, True])
def test_tables_that_we_do_not_know_are_named(carry, faults, upgraded):
    database = Database(SECOND_TABLES if upgraded else "", "CREATE TABLE turn (session_id, data)")
    if upgraded:
        database.add("ses_a", prompt(RULE))
    carry("ingest")
    assert not faults()
    database.run("INSERT INTO turn VALUES ('ses_b', '{}')")
    assert "not read: turn" in carry("ingest").err
    assert "not read: turn" in faults()


def test_a_damaged_database_is_named(carry, faults):
    path = write(".local/share/opencode/opencode.db", b"SQLite format 3\0" + b"rubbish" * 100)
    assert f"{path}: OpenCode's database could not be read" in carry("ingest").err
    assert str(path) in faults()


def test_cursors_chats_that_have_no_transcript_are_counted(faults):
    editor = editor_folders()[3]
    window = write(editor / "workspaceStorage/1/workspace.json", json.dumps({"folder": Path.cwd().as_uri()})).parent
    chats = json.dumps({"allComposers": [{"composerId": name} for name in ("old", "new", "draft")]})
    for folder, table, rows in (
        (window, "ItemTable", [("composer.composerData", chats)]),
        (editor / "globalStorage", "cursorDiskKV", [("bubbleId:old:1", "{}"), ("bubbleId:new:1", "{}")]),
    ):
        folder.mkdir(exist_ok=True)
        with closing(sqlite3.connect(folder / "state.vscdb")) as database, database:
            database.execute(f"CREATE TABLE {table} (key, value)")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
    write(f"{CURSOR}/new/new.jsonl", "")
    assert "has 1 chat with no transcript" in faults()


def test_a_session_that_was_never_ingested_is_a_fault_until_it_is(carry, faults):
    path, database = rollout(), Database(SECOND_TABLES)
    database.add("ses_a", prompt("Rename the cart."))
    assert str(path) in faults() and str(database.path) in faults()
    carry("ingest")
    path.rename(write(".codex/archived_sessions/rollout-1.jsonl", ""))
    assert not faults()
    database.add("ses_b", prompt("Rename the till.", 5))
    assert str(database.path) in faults()


def test_a_session_that_is_private_or_under_way_is_no_fault(carry, faults, home):
    database = Database(SECOND_TABLES)
    database.add("ses_a", prompt(RULE))
    database.add("ses_b", prompt("Rename the till.", 5))
    disk.save(disk.private_file(str(home), "ses_a"), str(database.path))
    Queue(str(home)).begin_turn({"session": "ses_b"})
    assert not faults()
    carry("ingest")
    assert not faults()


def test_a_session_that_gave_no_turn_is_a_fault_only_where_the_agent_answered(carry, faults):
    path = write(".codex/sessions/rollout-1.jsonl", codex(cwd=str(Path.cwd())))
    carry("ingest")
    assert not faults()
    renamed = [{"type": "item", "payload": {"role": role, "text": "Use tabs."}} for role in ("user", "assistant")]
    write(path, codex(cwd=str(Path.cwd())) + jsonl(*renamed))
    carry("ingest")
    assert f"{path}: no human turn" in faults()


def test_one_unheard_session_in_a_database_is_a_fault(carry, faults):
    database = Database(SECOND_TABLES)
    database.add("ses_a", prompt(RULE))
    database.add("ses_b", reply("Done.", 5))
    carry("ingest")
    assert f"{database.path}: no human turn" in faults()
