"""Cline, and its fork Roo."""

import re
from collections.abc import Iterator
from pathlib import Path

from carryforward.agents.places import Folders, editor_folders, files, folder_from, found, recorded_cwd, text_in

EXTENSIONS = ("saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline")
_MESSAGES = ".messages.json"  # of a session in Cline's CLI
_SENT = "api_conversation_history.json"
_METADATA = ("history_item.json", "task_metadata.json", "taskHistory.json", "context_history.json")
# The heading of the file list that the extension adds to a task's first message.
_FOLDER = re.compile(r"# Current (?:Working|Workspace) Directory \((.{1,4096}?)\) Files")


def history(project: Folders) -> Iterator[Path]:
    for store in _stores():
        # A task's ui_messages.json tells the same story again.
        for path in files(store, f"tasks/*/{_SENT}"):
            if (folder := _FOLDER.search(text_in(path))) and folder[1] in project:
                yield path
        for path in files(store, f"sessions/*/*{_MESSAGES}"):
            if recorded_cwd(path.with_name(f"{path.parent.name}.json")) in project:
                yield path


def all_files(project: Folders) -> Iterator[Path]:
    """Of the tasks that cannot be placed. Beside a transcript that can, there is only more of the same task."""
    for store in _stores():
        for task in found(store, "tasks/*/"):
            if not _FOLDER.search(text_in(task / _SENT)):
                yield from files(task, _SENT) or (path for path in files(task, "*") if not is_metadata(path))
        for session in found(store, "sessions/*/"):
            cwd = recorded_cwd(described := session / f"{session.name}.json")
            if cwd is None or cwd in project:
                yield from files(session, f"*{_MESSAGES}") or set(files(session, "*")) - {described}


def _stores() -> list[Path]:
    stores = [editor / "globalStorage" / extension for editor in editor_folders() for extension in EXTENSIONS]
    return [*stores, folder_from("CLINE_DIR", ".cline") / "data"]


def is_metadata(path: Path) -> bool:
    """What is kept beside a task's transcript, and holds no turn."""
    return path.name in _METADATA or (path.suffix == ".json" and path.with_suffix(_MESSAGES).exists())
