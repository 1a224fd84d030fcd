"""Cline, and its fork Roo."""

import re
from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, editor_folders, files, folder_from, recorded_cwd, text_in

EXTENSIONS = ("saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline")
_MESSAGES = ".messages.json"  # of a session in Cline's CLI
_METADATA = ("history_item.json", "task_metadata.json", "taskHistory.json", "context_history.json")
# The heading of the file list that the extension adds to a task's first message.
_FOLDER = re.compile(r"# Current (?:Working|Workspace) Directory \((.{1,4096}?)\) Files")


def history(project: Folders) -> Iterator[Path]:
    stores = [editor / "globalStorage" / extension for editor in editor_folders() for extension in EXTENSIONS]
    for store in [*stores, folder_from("CLINE_DIR", ".cline") / "data"]:
        # A task's ui_messages.json tells the same story again.
        for path in files(store, "tasks/*/api_conversation_history.json"):
            if (folder := _FOLDER.search(text_in(path))) and folder[1] in project:
                yield path
        for path in files(store, f"sessions/*/*{_MESSAGES}"):
            if recorded_cwd(path.with_name(f"{path.parent.name}.json")) in project:
                yield path


def is_metadata(path: Path) -> bool:
    """What is kept beside a task's transcript, and holds no turn."""
    return path.name in _METADATA or (path.suffix == ".json" and path.with_suffix(_MESSAGES).exists())
