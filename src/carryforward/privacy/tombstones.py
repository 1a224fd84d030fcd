"""Tombstones, in the journal and as files. One file each, so that a backup copied over the home removes none."""

import os
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from carryforward.errors import CarryError
from carryforward.privacy.tombstone import Tombstone
from carryforward.store import journal
from carryforward.store.rows import Project

FOLDER = "tombstones"


def of(connection: Connection, project: Project) -> list[Tombstone]:
    """Those that have been carried out and that hold for the project."""
    return [
        stone for owner, stone in journal.everywhere(connection, Tombstone) if owner == project.id or not stone.project
    ]


def save(home: Path, stone: Tombstone) -> None:
    path = _path(home, stone)
    path.parent.mkdir(exist_ok=True)
    with path.with_suffix(".partial").open("wb") as file:
        file.write(msgspec.json.encode(stone))
        file.flush()
        os.fsync(file.fileno())
    path.with_suffix(".partial").replace(path)


def unsaved(connection: Connection, home: Path) -> list[Tombstone]:
    """Those that were carried out from another machine, which could not reach this home's files."""
    stones = [stone for _, stone in journal.everywhere(connection, Tombstone)]
    return [stone for stone in stones if not _path(home, stone).exists()]


def save_missing(connection: Connection, home: Path) -> None:
    for stone in unsaved(connection, home):
        save(home, stone)


def due(connection: Connection, home: Path) -> list[Tombstone]:
    """Those that this database has not had carried out on it."""
    paths = sorted((home / FOLDER).glob("*.json"))
    done = {stone.id for _, stone in journal.everywhere(connection, Tombstone)} if paths else set()
    return [_read(path) for path in paths if path.stem not in done and not path.name.startswith(".")]


def _path(home: Path, stone: Tombstone) -> Path:
    return home / FOLDER / f"{stone.id}.json"


def _read(path: Path) -> Tombstone:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Tombstone)
    except (OSError, ValueError) as error:
        raise CarryError(
            f"{path} is not a tombstone ({error}). Put back a good copy, or delete it and forget its words again."
        ) from None
