"""Which of the files in a folder may be transcripts."""

import os
from collections.abc import Iterable
from pathlib import Path

from carryforward import watchlist
from carryforward.agents import cline, cursor

_SKIPPED_FOLDERS = {".git", "node_modules", "__pycache__"}


_SKIPPED_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


def files_under(paths: Iterable[str | Path]) -> list[Path]:
    found: list[Path] = []
    for path in (Path(given).expanduser().resolve() for given in paths):
        watchlist.file(path)
        if not path.is_dir():
            found.append(path)
            continue
        watchlist.folder(path)
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = [name for name in subfolders if name not in _SKIPPED_FOLDERS]
            for name in subfolders:
                watchlist.folder(Path(folder, name))
            inside = (Path(folder, name) for name in names if name not in _SKIPPED_FILES)
            found += [file for file in inside if not cursor.is_subagent(file) and not cline.is_metadata(file)]
    return sorted(set(found))
