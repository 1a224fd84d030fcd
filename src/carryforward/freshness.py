"""What a project's entries were last derived from, so that a pass which finds nothing new need not derive them again.

The record is a file in the cache. Where it is missing, or in any doubt, the project counts as stale.
"""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward import config, watchlist
from carryforward.claims.claim import On
from carryforward.distill import observing
from carryforward.distill.rules.extractor import Extractor
from carryforward.distill.rules.point import Point
from carryforward.entries.dates import end_of
from carryforward.entries.entry import Entry
from carryforward.entries.ledger import RECORDS
from carryforward.entries.requests import Request
from carryforward.hook import disk
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.recall import loaded, offered
from carryforward.recall.hook_table import HookSettings
from carryforward.repository.observed import Observed
from carryforward.store import changes, derived, journal, projects
from carryforward.store.files import write_whole
from carryforward.store.records import InstructionFiles, MemoryFile
from carryforward.team import fetched
from carryforward.text import fingerprint
from carryforward.tree.disk import MANIFEST, Mirror

_FILE = "derived-from.json"


class Inputs(Struct):
    taken_in: str
    rest: str


class _Record(Struct):
    inputs: Inputs
    results: str
    watched: observing.Watched
    until: datetime | None  # when the first dated entry expires


def inputs(space: Workspace) -> Inputs:
    """To be taken before they are read: what changes meanwhile then leaves the project stale."""
    taken_in = _taken_in(space)
    with space.database.reading() as connection:
        parts: list[object] = [
            journal.extent(connection, space.project, without=(Observed, InstructionFiles, MemoryFile)),
            journal.extent(connection, None, only=RECORDS),
            fetched.last(connection, space),
            projects.aliases_of(connection, space.project),
        ]
    parts += [
        space.project,
        watchlist.code_stamp(),
        Extractor(space.home).version,
        disk.stamp(str(space.home / config.FILE)),
    ]
    parts.append(loaded.stamps(space))
    if cue_weights := config.section(space.home, "hooks", HookSettings).weights:
        parts.append(disk.stamp(watchlist.file(Path(cue_weights).expanduser())))
    parts.append(sorted(pair for pair in os.environ.items() if pair[0].startswith("CARRY_")))
    return Inputs(taken_in, fingerprint(repr(parts), length=32))


def note(space: Workspace, taken: Inputs, watched: observing.Watched, entries: Sequence[Entry]) -> None:
    """With the project's lock still held."""
    now = space.now()
    ends = (end_of(end) for entry in entries for end in entry.expires_when if end.on is On.DATE)
    record = _Record(taken, _results(space), watched, min((e for e in ends if e > now), default=None))
    write_whole(space.cache / _FILE, msgspec.json.encode(record).decode())


def until(space: Workspace) -> datetime | None:
    """When time alone will make the project stale."""
    record = _last(space)
    return record.until if record else None


def is_behind(space: Workspace) -> bool:
    """The quick part of `is_fresh`: whether an ingest was killed before it had consolidated this project."""
    record = _last(space)
    return not record or record.inputs.taken_in != _taken_in(space)


def is_fresh(space: Workspace) -> bool:
    if space.database.shared or space.database.access or space.exchange:  # other machines have a say
        return False
    if space.is_behind:
        return False
    with space.lock():
        record = _last(space)
        if not record or (record.until and record.until <= space.now()) or record.inputs != inputs(space):
            return False
        if folder := identity.checkout(space.database, space.project):
            observing.instruction_files(space, folder)
            observing.branches_and_files(space, folder, record.watched)
        return record.results == _results(space) and not Mirror(space.tree).behind()


def _taken_in(space: Workspace) -> str:
    """The project's own transcripts, and what other projects have heard that holds everywhere."""
    with space.database.reading() as connection:
        parts: list[object] = [changes.latest(connection, space.project, changes.TRANSCRIPT)]
        for kind in (Point, Request):
            offers = derived.by_project(connection, kind).items()
            parts += [found for owner, found in offers if found and owner.id != space.project.id]
    return fingerprint(repr(parts), length=32)


def _results(space: Workspace) -> str:
    """What deriving itself writes."""
    with space.database.reading() as connection:
        observed = journal.extent(connection, space.project, only=(Observed, InstructionFiles))
        entries = changes.latest(connection, space.project, changes.ENTRY)
    files = space.cache / disk.TABLE, space.tree / MANIFEST
    stamps = [disk.stamp(watchlist.file(file)) for file in files]
    piece = offered.at_checkout(space)  # INDEX.md shows it, and a switch of branch may choose another
    return repr(
        (observed, entries, stamps, Path(watchlist.file(space.home / disk.FOLDER_MAP)).exists(), piece and piece["id"])
    )


def _last(space: Workspace) -> _Record | None:
    try:
        return msgspec.json.decode((space.cache / _FILE).read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return None
