"""Cursor's agent."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from carryforward import watchlist
from carryforward.agents.launcher import SERVER, Launcher
from carryforward.agents.places import Folders, editor_workspaces, files
from carryforward.agents.settings import FlatHooksFile, JsonFile, SettingsFile
from carryforward.hook.dialects import Cursor
from carryforward.hook.disk import FOLDER_VARIABLE
from carryforward.hook.routes import HOOK_FILES
from carryforward.records.session import Problem
from carryforward.text import count
from carryforward.transcripts.jsontext import json_value
from carryforward.transcripts.values import records_at, text_at

TITLE = "Cursor"
YOUR_STEP = "Cursor lets no hook add to a prompt, so it gets no cues there. A chat that is open gets no brief."
_TIMEOUTS = {event: 10 for event, _ in Cursor.names}  # in seconds
_MATCHERS = {"preToolUse": "Shell|Write|Delete", "postToolUse": "Shell|Write|Read"}
_STORE = "state.vscdb"  # a window's lists its chats, and the editor's has their messages
_CHATS = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = 'composer.composerData'"
_A_MESSAGE = (
    "SELECT 1 FROM cursorDiskKV WHERE key > 'bubbleId:' || :id || ':' AND key < 'bubbleId:' || :id || ';' LIMIT 1"
)


def home() -> Path:
    return Path.home() / ".cursor"


def history(project: Folders) -> Iterator[Path]:
    return (path for path in all_files(project) if path.suffix == ".jsonl")


def all_files(project: Folders) -> Iterator[Path]:
    for folder in project.spelled_in(home() / "projects"):
        yield from (path for path in files(folder, "agent-transcripts/**/*") if not is_subagent(path))


def is_subagent(path: Path) -> bool:
    """Nothing in such a transcript shows that its prompt came from another agent."""
    return path.parent.name == "subagents" and "agent-transcripts" in path.parts


def unread(project: Folders) -> Iterator[Problem]:
    """Chats from before Cursor wrote transcripts are in the editor's database alone."""
    for workspace in editor_workspaces(project):
        listed = [json_value(text or "") for text in _column(workspace / _STORE, _CHATS)]
        chats = {text_at(chat, "composerId") for window in listed for chat in records_at(window, "allComposers")}
        if chats:
            chats -= {path.stem for path in files(home(), "projects/*/agent-transcripts/**/*")}
        store = workspace.parents[1] / "globalStorage" / _STORE
        if left := sum(bool(_column(store, _A_MESSAGE, id=chat)) for chat in chats):
            cause = f"Cursor's own database is not read, and has {count(left, 'chat')} with no transcript"
            yield Problem(f"{cause}; use Export Chat on any that matter", source=str(workspace / _STORE))


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    return ("AGENTS.md",)


def plan(launcher: Launcher | None) -> list[SettingsFile]:
    hooks, servers = FlatHooksFile(home() / HOOK_FILES["cursor"]), JsonFile(home() / "mcp.json")
    hooks.set_hooks(launcher.hook("cursor") if launcher else None, _TIMEOUTS, _MATCHERS)
    # It starts the person's own servers in their home, and fills in this variable.
    server = launcher and Launcher(launcher.words, {**launcher.env, FOLDER_VARIABLE: "${workspaceFolder}"}).server()
    servers.set(("mcpServers", SERVER), server and {"type": "stdio", **server})
    return [hooks, servers]


def obstacle() -> str:
    return ""


def _column(path: Path, query: str, **given: str) -> list[str]:
    """Nothing where the database or the table is not there, as in any editor but Cursor."""
    watchlist.database(path)
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            return [value for (value,) in database.execute(query, given)]
    except sqlite3.Error:
        return []
