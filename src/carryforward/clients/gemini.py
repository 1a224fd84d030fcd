"""Gemini CLI."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, files, folder_from, found, text_in


def home() -> Path:
    return folder_from("GEMINI_CLI_HOME", "") / ".gemini"


def history(project: Folders) -> Iterator[Path]:
    # Older versions name a project's folder by a hash alone, from which a subfolder cannot be told.
    hashes = {hashlib.sha256(os.fsencode(folder)).hexdigest() for folder in project.paths}
    for folder in found(home() / "tmp", "*"):
        if folder.name in hashes or text_in(folder / ".project_root").strip() in project:
            yield from files(folder, "chats/session-*.json*")
