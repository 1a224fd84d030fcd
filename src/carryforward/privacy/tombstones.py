"""Tombstones in the journal, and which of them the home's files lack or are ahead with."""

from pathlib import Path

from sqlalchemy import Connection

from carryforward.privacy.tombstone import Tombstone
from carryforward.privacy.tombstone_files import path_of, paths, read, save
from carryforward.store import journal
from carryforward.store.rows import Project


def of(connection: Connection, project: Project) -> list[Tombstone]:
    """Those that have been carried out and that hold for the project."""
    return [
        stone for owner, stone in journal.everywhere(connection, Tombstone) if owner == project.id or not stone.project
    ]


def unsaved(connection: Connection, home: Path) -> list[Tombstone]:
    """Those that were carried out from another machine, which could not reach this home's files."""
    stones = [stone for _, stone in journal.everywhere(connection, Tombstone)]
    return [stone for stone in stones if not path_of(home, stone).exists()]


def save_missing(connection: Connection, home: Path) -> None:
    for stone in unsaved(connection, home):
        save(home, stone)


def due(connection: Connection, home: Path) -> list[Tombstone]:
    """Those that this database has not had carried out on it."""
    saved = paths(home)
    done = {stone.id for _, stone in journal.everywhere(connection, Tombstone)} if saved else set()
    return [read(path) for path in saved if path.stem not in done]
