"""Moves a whole memory: between SQLite and PostgreSQL, into a backup, and out of one."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct

from carryforward import config
from carryforward.capture import screening
from carryforward.consolidating import consolidate
from carryforward.errors import CarryError
from carryforward.forget import erasure
from carryforward.hook import disk
from carryforward.opening import made_home, workspace
from carryforward.privacy import tombstone_files, tombstones
from carryforward.store import copying, location, projects
from carryforward.store.database import FILE, Database
from carryforward.store.location import URL_VARIABLE
from carryforward.tree import mirroring
from carryforward.tree.mirroring import take_edits

# What a backup holds beside the database. All else in the home is derived, or belongs to this machine.
_OWN_FILES = (config.FILE, "curators/*.json", f"{tombstone_files.FOLDER}/*.json", f"live/{disk.PRIVATE}/[!.]*")


class Copied(Struct):
    source: str
    target: str
    rows: dict[str, int]  # by table


def migrate(*, to_postgres: bool, replace: bool) -> Copied:
    """The store that is copied stays as it is."""
    home = made_home(None)
    if not (url := location.url(home)):
        raise CarryError(f"Set {URL_VARIABLE} to the PostgreSQL database, as postgresql://user:password@host/name.")
    with closing(Database(home, url)) as remote, closing(Database(home, "")) as local:
        source, target = (local, remote) if to_postgres else (remote, local)
        with source.reading() as connection:
            if copying.is_empty(connection):
                raise CarryError(f"{source} holds no memory to copy.")
        _catch_up(home, source, patient=False)  # the trees are about to go
        rows = _take_over(home, source, target, replace=replace)
    location.remember(home, url if to_postgres else "")
    return Copied(str(source), str(target), rows)


def back_up(file: Path) -> Copied:
    """One consistent moment of a store that may be in use."""
    home = made_home(None)
    if file.exists():
        raise CarryError(f"{file} exists. Name a new file.")
    if not file.parent.is_dir():
        raise CarryError(f"There is no folder {file.parent}.")
    with closing(Database(home)) as source, _scratch(file.parent) as folder:
        _catch_up(home, source)
        with closing(Database(folder, "")) as target:
            rows = copying.copy(source, target, replace=False)
        with zipfile.ZipFile(
            folder / "backup", "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as backup:
            backup.write(folder / FILE, FILE)
            for path in (path for pattern in _OWN_FILES for path in sorted(home.glob(pattern))):
                backup.write(path, path.relative_to(home).as_posix())
        with (folder / "backup").open("rb+") as written:
            os.fsync(written.fileno())
        (folder / "backup").chmod(0o600)
        (folder / "backup").replace(file)
    return Copied(str(source), str(file), rows)


def restore(file: Path, *, replace: bool) -> Copied:
    """What has been forgotten since the backup was made is erased again. Files that the home has are kept."""
    home = made_home(None)
    with _scratch(home / "cache") as folder:
        _unpack(file, folder)
        with closing(Database(folder, "")) as source, closing(Database(home)) as target:
            with target.reading() as connection:
                if not replace and not copying.is_empty(connection):
                    raise CarryError(f"{target} already holds a memory. To overwrite all of it, add --replace.")
            for path in (path for pattern in _OWN_FILES for path in folder.glob(pattern)):
                if not (own := home / path.relative_to(folder)).exists():
                    own.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, own)
            return Copied(str(file), str(target), _take_over(home, source, target, replace=True))


def _take_over(home: Path, source: Database, target: Database, *, replace: bool) -> dict[str, int]:
    with target.reading() as connection:
        tombstones.save_missing(connection, home)  # or they would go with the rows that are replaced
        before = projects.every(connection)
    rows = copying.copy(source, target, replace=replace)
    with target.reading() as connection:
        after, in_use = projects.every(connection), projects.sizes(connection)
    for project in {*before, *after}:
        space = workspace(home, target, project)
        mirroring.clear(space)  # or a crash would leave a tree that looks as if the person had deleted files
        for folder in (space.tree, space.cache):
            shutil.rmtree(folder, ignore_errors=True)
    _catch_up(home, target)
    for project in after:
        if project.id in in_use:
            consolidate(workspace(home, target, project))
    return rows


def _catch_up(home: Path, database: Database, *, patient: bool = True) -> None:
    """With what is still only in the home's files: tombstones, and edits of the tree."""
    with database.reading() as connection:
        spaces = [workspace(home, database, project) for project in projects.every(connection)]
    if spaces:
        erasure.catch_up(spaces[0])
        screening.catch_up(spaces[0])
    for space in spaces:
        with space.lock():
            mirroring.absorb(space, patient=patient)
        take_edits(space)


def _unpack(file: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as backup:
            backup.extract(FILE, folder)
            for name in backup.namelist():
                if any(Path(name).match(pattern) for pattern in _OWN_FILES):
                    backup.extract(name, folder)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError):
        raise CarryError(f"{file} is not a whole backup made by `carry backup`. Nothing was changed.") from None


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".carry-", dir=parent) as folder:
        yield Path(folder)
