"""Tombstones as files, which are read without a database. One each, so a backup copied over the home removes none."""

import os
from pathlib import Path

import msgspec

from carryforward.errors import CarryError
from carryforward.privacy.tombstone import Tombstone

FOLDER = "tombstones"


def every(home: Path) -> list[Tombstone]:
    """Of all projects, oldest first, whether or not they have been carried out."""
    return sorted(map(read, paths(home)), key=lambda stone: stone.time)


def save(home: Path, stone: Tombstone) -> None:
    path = path_of(home, stone)
    path.parent.mkdir(exist_ok=True)
    with path.with_suffix(".partial").open("wb") as file:
        file.write(msgspec.json.encode(stone))
        file.flush()
        os.fsync(file.fileno())
    path.with_suffix(".partial").replace(path)


def paths(home: Path) -> list[Path]:
    return sorted(path for path in (home / FOLDER).glob("*.json") if not path.name.startswith("."))


def path_of(home: Path, stone: Tombstone) -> Path:
    return home / FOLDER / f"{stone.id}.json"


def read(path: Path) -> Tombstone:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Tombstone)
    except (OSError, ValueError) as error:
        raise CarryError(
            f"{path} is not a tombstone ({error}). Put back a good copy, or delete it and forget its words again."
        ) from None
