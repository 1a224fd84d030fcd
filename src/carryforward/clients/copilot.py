"""Copilot: its chat in VS Code, and its command line."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, editor_workspaces, files, folder_from, recorded_cwd


def history(project: Folders) -> Iterator[Path]:
    for workspace in editor_workspaces(project):
        yield from files(workspace, "chatSessions/*.json*")
    logs = files(folder_from("COPILOT_HOME", ".copilot"), "session-state/*/events.jsonl")
    yield from (path for path in logs if recorded_cwd(path) in project)
