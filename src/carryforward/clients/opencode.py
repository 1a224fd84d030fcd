"""OpenCode."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from carryforward.clients.places import Folders, folder_from


def database() -> Path:
    return folder_from("XDG_DATA_HOME", ".local/share") / "opencode" / (os.environ.get("OPENCODE_DB") or "opencode.db")


def history(project: Folders) -> Iterator[Path]:
    """One database holds every project's sessions. Each says where it was held."""
    try:
        with closing(sqlite3.connect(f"{database().as_uri()}?mode=ro", uri=True)) as connection:
            folders = connection.execute("SELECT DISTINCT directory FROM session").fetchall()
    except sqlite3.Error:
        return
    if any(folder in project for (folder,) in folders):
        yield database()
