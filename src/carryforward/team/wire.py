"""Journal records as they travel between a laptop and a team's server."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from carryforward.distill.model.answered import Ranking, Reading
from carryforward.entries import paths
from carryforward.entries.requests import Declined
from carryforward.entries.steps import Add, Amend, Put, Support
from carryforward.entries.writes import Settled, Undone, Write
from carryforward.errors import CarryError
from carryforward.privacy.tombstone import Tombstone, Trace
from carryforward.project import permissions
from carryforward.repository.observed import Observed
from carryforward.store.records import Change, InstructionFiles, Opened
from carryforward.team.messages import Record
from carryforward.text import MARK

# Those that bear on the project's entries. What was delivered to a session, and what it cost, stays on the laptop.
KINDS: dict[str, type[Change]] = {
    kind.__name__: kind
    for kind in (*permissions.OF_THE_TEAM, Tombstone, Declined, Opened, InstructionFiles, Observed, Reading, Ranking)
}
_ID = re.compile(r"[0-9a-f]{4,64}")
_YEARS = range(1970, 9000)


def packed(kind: str, body: str) -> Record:
    return Record(kind, json.loads(body))


def identity(record: Record) -> tuple[str, ...]:
    """What stays the same wherever a record is copied to, and whatever is forgotten. Times are to the microsecond."""
    return record.type, *(str(record.body.get(name)) for name in ("time", "id", "target"))


def unpacked(record: Record) -> Change:
    """It comes from another machine, and its ids and paths will name files on this one."""
    if record.type not in KINDS:
        raise CarryError(f"A record of the type {record.type} is not taken here. The two sides' versions may differ.")
    try:
        change = msgspec.convert(record.body, KINDS[record.type])
    except msgspec.ValidationError as error:
        raise CarryError(f"This {record.type} record is malformed: {error}.") from None
    if fault := next(filter(None, map(_fault, _parts(change))), ""):
        raise CarryError(f"This {record.type} record is malformed: {fault}.")
    return change


def _parts(value: object) -> Iterator[object]:
    yield value
    inner = astuple(value) if isinstance(value, Struct) else value.values() if isinstance(value, dict) else value
    if isinstance(value, Struct | dict | tuple) and isinstance(inner, Iterable):
        for part in inner:
            yield from _parts(part)


def _fault(part: object) -> str:
    """What its type allows, but no carryforward writes, and the code that reads it does not expect."""
    match part:
        case datetime() if part.tzinfo is None or part.year not in _YEARS:
            return "a time must be of our era, and have a time zone"
        case Write(id=name) | Settled(id=name) | Undone(id=name) | Tombstone(id=name) | Add(target=name) if (
            not _ID.fullmatch(name)
        ):
            return "an id must be hexadecimal"
        case Write(steps=()):
            return "it is empty"
        case Amend(carry_value=float(value)) if not 0 <= value <= 5:
            return "a carry value is from 0 to 5"
        case Add() | Support() if part.importance not in (0, 3, 4, 5):
            return "an importance is from 3 to 5"
        case Trace() if not 0 <= part.anchor < part.words:
            return "a trace's anchor must be one of its words"
        case Put(target=path) if MARK not in path and (not is_safe(path) or paths.is_entry(path)):
            return "a path must be that of an instruction file or a skill"
    return ""


def is_safe(path: str) -> bool:
    """Whether the tree may have a file there."""
    try:
        return paths.writable(path) == path
    except CarryError:
        return False
