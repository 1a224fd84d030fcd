"""Cline, and its fork Roo."""

import re
from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, editor_folders, files, folder_from, text_in

EXTENSIONS = ("saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline")
# The heading of the file list that the extension adds to a task's first message.
_FOLDER = re.compile(r"# Current (?:Working|Workspace) Directory \((.{1,4096}?)\) Files")


def history(project: Folders) -> Iterator[Path]:
    stores = [editor / "globalStorage" / extension for editor in editor_folders() for extension in EXTENSIONS]
    for store in [*stores, folder_from("CLINE_DIR", ".cline") / "data"]:
        # A task's ui_messages.json tells the same story again.
        for path in files(store, "tasks/*/api_conversation_history.json"):
            if (folder := _FOLDER.search(text_in(path))) and folder[1] in project:
                yield path
