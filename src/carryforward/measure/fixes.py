"""What the person has done to the brief by hand."""

from collections.abc import Collection, Mapping
from datetime import datetime

from msgspec import Struct

from carryforward.records.entry import Entry
from carryforward.records.journal import Archived, Journal, Verdict
from carryforward.records.kinds import Authority

PINNED, DROPPED, REWORDED, ARCHIVED = "pinned", "dropped", "reworded", "archived"


class Fix(Struct, frozen=True):
    time: datetime
    what: str
    entry: Entry


def fixes(journal: Journal, by_id: Mapping[str, Entry], briefed: Collection[str]) -> list[Fix]:
    """Oldest first. A pin or a drop is always about the brief; other changes only for the `briefed` entries."""
    changes: list[tuple[Verdict | Archived, str]] = [
        *((verdict, PINNED if verdict.keep else DROPPED) for verdict in journal.of(Verdict)),
        *((change, ARCHIVED) for change in journal.of(Archived)),
    ]
    found = [
        Fix(change.time, what, entry)
        for change, what in changes
        if change.author is Authority.PERSON and (entry := by_id.get(change.target))
        if what in (PINNED, DROPPED) or entry.id in briefed
    ]
    return sorted(found, key=lambda fix: fix.time)
