"""Journal records as they travel between a laptop and a team's server."""

import json
import re

import msgspec

from carryforward.gate import paths, seating
from carryforward.records.errors import CarryError
from carryforward.records.forgetting import MARK, Declined, Tombstone
from carryforward.records.journal import Change, InstructionFiles, Opened
from carryforward.records.observed import Observed
from carryforward.records.review import Ranking, Review
from carryforward.records.team import Record
from carryforward.records.writing import Add, Put, Settled, Write

# Those that bear on the project's entries. What was delivered to a session, and what it cost, stays on the laptop.
KINDS: dict[str, type[Change]] = {
    kind.__name__: kind
    for kind in (*seating.OF_THE_TEAM, Tombstone, Declined, Opened, InstructionFiles, Observed, Review, Ranking)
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
        raise CarryError(f"This is not a {record.type} record: {error}.") from None
    check(change)
    return change


def check(change: Change) -> None:
    steps = change.steps if isinstance(change, Write | Settled) else ()
    ids = [step.target for step in steps if isinstance(step, Add)]
    if change.time.tzinfo is None or change.time.year not in _YEARS:
        raise CarryError("A record's time must be of our era, and have a time zone.")
    if not all(map(_ID.fullmatch, [*ids, getattr(change, "id", "0000")])):
        raise CarryError("A record's ids must be hexadecimal.")
    for step in steps:
        if isinstance(step, Put) and MARK not in step.target:
            check_path(step.target)


def check_path(path: str) -> None:
    if paths.writable(path) != path:
        raise CarryError("A record's path must be written as the tree has it.")
