"""When an entry should be brought up, and when not."""

from collections.abc import Sequence

from carryforward.records.digest import Point
from carryforward.records.entry import Entry
from carryforward.records.history import History
from carryforward.records.journal import Journal
from carryforward.terms import terms


def add_triggers(entries: Sequence[Entry], points: Sequence[Point], history: History, journal: Journal) -> None:
    for entry in entries:
        entry.bring_when = tuple(dict.fromkeys(terms(entry.text)))
