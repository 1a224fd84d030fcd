import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from carryforward.agents import history_of
from carryforward.agents.places import editor_folders
from carryforward.agents.walking import files_under


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text) + "\n", encoding="utf-8")
    return path


def dashed(folder):
    return "".join(letter if letter.isalnum() else "-" for letter in str(folder))


def claude(folder, n):
    return write(Path.home() / ".claude/projects" / dashed(folder) / f"{n}.jsonl", {"cwd": str(folder)})


def codex(folder, n):
    return write(Path.home() / f".codex/sessions/2026/03/01/rollout-{n}.jsonl", {"payload": {"cwd": str(folder)}})


def gemini(folder, n):
    write(Path.home() / f".gemini/tmp/p{n}/.project_root", str(folder))
    return write(Path.home() / f".gemini/tmp/p{n}/chats/session-{n}.jsonl")


def cursor(folder, n):
    return write(Path.home() / ".cursor/projects" / dashed(folder)[1:] / f"agent-transcripts/{n}/{n}.jsonl")


def copilot_cli(folder, n):
    return write(Path.home() / f".copilot/session-state/{n}/events.jsonl", {"data": {"context": {"cwd": str(folder)}}})


def copilot_chat(folder, n):
    write(editor_folders()[0] / f"workspaceStorage/{n}/workspace.json", {"folder": folder.as_uri()})
    return write(editor_folders()[0] / f"workspaceStorage/{n}/chatSessions/{n}.json")


def cline(folder, n):
    task = editor_folders()[0] / f"globalStorage/saoudrizwan.claude-dev/tasks/{n}"
    return write(task / "api_conversation_history.json", [f"# Current Working Directory ({folder}) Files"])


def cline_cli(folder, n):
    write(Path.home() / f".cline/data/sessions/s{n}/s{n}.json", {"cwd": str(folder)})
    return write(Path.home() / f".cline/data/sessions/s{n}/s{n}.messages.json")


def pi(folder, n):
    return write(Path.home() / f".pi/agent/sessions/-{dashed(folder)}--/{n}.jsonl", {"cwd": str(folder)})


def specstory(folder, n):
    return write(folder / f".specstory/history/{n}.md")


@pytest.mark.parametrize(
    "agent", [claude, codex, gemini, cursor, copilot_cli, copilot_chat, cline, cline_cli, pi, specstory]
)
def test_subfolders_and_deleted_worktrees_count_and_a_sibling_does_not(agent, tmp_path):
    shop, gone = tmp_path / "my shop", tmp_path / "gone"
    for folder in (shop / "api", tmp_path / "my shop-admin"):
        folder.mkdir(parents=True)
    ours = [agent(shop, 1), agent(shop / "api", 2), agent(gone, 3)]
    agent(tmp_path / "my shop-admin", 4)
    assert history_of([shop, gone]) == sorted(ours)


def test_a_moved_agent_home_is_honoured(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "elsewhere"))
    codex(Path.cwd(), 1)
    moved = write(tmp_path / "elsewhere/archived_sessions/rollout-2.jsonl", {"cwd": str(Path.cwd())})
    assert history_of([Path.cwd()]) == [moved]


def test_aider_and_older_gemini_history_is_found():
    hashed = hashlib.sha256(str(Path.cwd()).encode()).hexdigest()
    kept = [
        write(Path.cwd() / ".aider.chat.history.md"),
        write(Path.home() / f".gemini/tmp/{hashed}/chats/session-1.json"),
    ]
    assert history_of([Path.cwd()]) == sorted(kept)


def test_the_opencode_database_counts_only_where_it_has_a_session_of_the_project(tmp_path):
    path = write(Path.home() / ".local/share/opencode/opencode.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE session (directory)")
        connection.execute("INSERT INTO session VALUES (?)", [str(tmp_path / "shop" / "api")])
    assert history_of([tmp_path / "shop"]) == [path]
    assert history_of([tmp_path / "sho"]) == []


def test_cursors_subagents_and_clines_metadata_are_passed_over():
    transcripts = [agent(Path.cwd(), 1) for agent in (cursor, cline, cline_cli)]
    write(transcripts[0].parent / "subagents/child.jsonl")
    write(transcripts[1].with_name("task_metadata.json"))
    assert history_of([Path.cwd()]) == files_under([Path.home()]) == sorted(transcripts)
