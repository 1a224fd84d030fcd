"""When a model is next to read a project's sessions. Nothing waits for that time: a later hook finds that it has come.

A mark is an empty file, named for a project and one of its sessions, whose date is that time.
"""

from __future__ import annotations

import os
import time

from carryforward.hook import disk

_FOLDER = "later"


def put(home: str, project: str, session: str = "", at: float = 0) -> None:
    """With no session, for the project's backlog."""
    path = disk.live(home, _FOLDER, f"{project}.{disk.file_name(session)}")
    # Dated before it is in place, or another worker could take it as due.
    partial = disk.live(home, _FOLDER, f".{os.getpid()}")
    try:
        if disk.touch(partial):
            os.utime(partial, (at, at))
            os.replace(partial, path)
    except OSError:
        disk.remove(partial)


def due(home: str) -> list[str]:
    """The ids of the projects whose time has come."""
    return sorted({project for project, _, _ in _marks(home, come=True)})


def clear(home: str, project: str) -> None:
    """Takes away the project's marks whose time has come."""
    for owner, _, path in _marks(home, come=True):
        if owner == project:
            disk.remove(path)


def not_yet(home: str) -> set[str]:
    """The sessions that were at work a short while ago, as `disk.file_name` spells them."""
    return {session for _, session, _ in _marks(home, come=False) if session}


def _marks(home: str, *, come: bool) -> list[tuple[str, str, str]]:
    found = []
    for path in disk.listed(disk.live(home, _FOLDER)):
        project, _, session = os.path.basename(path).rpartition(".")
        try:
            if (os.stat(path).st_mtime <= time.time()) == come:
                found.append((project, session, path))
        except OSError:  # a worker has just taken it
            continue
    return found
