"""Copilot: its chat in VS Code, and its command line."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.agents.places import Folders, editor_workspaces, files, folder_from, recorded_cwd


def history(project: Folders) -> Iterator[Path]:
    for workspace in editor_workspaces(project):
        yield from files(workspace, "chatSessions/*.json*")
    logs = files(_sessions(), "*/events.jsonl")
    yield from (path for path in logs if recorded_cwd(path) in project)


def all_files(project: Folders) -> Iterator[Path]:
    for workspace in editor_workspaces(project):
        yield from files(workspace, "chatSessions/*")
    yield from (*files(_sessions(), "*"), *files(_sessions(), "*/events*"))


def _sessions() -> Path:
    return folder_from("COPILOT_HOME", ".copilot") / "session-state"
