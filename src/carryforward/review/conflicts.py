"""Conflicts between entries, and the person's answer to one."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from carryforward.edits import writing
from carryforward.edits.writing import Receipt
from carryforward.entries.entry import PERSON, Author, Entry
from carryforward.entries.steps import Restore, Retire, Step
from carryforward.errors import CarryError
from carryforward.kinds import Status
from carryforward.project import lookup
from carryforward.project.workspace import Workspace


class Conflict(Struct):
    """A later statement that could not retire what it seems to contradict."""

    challenger: Entry
    held: list[Entry]

    @property
    def sides(self) -> list[Entry]:
        return [self.challenger, *self.held]


class Choice(StrEnum):
    HELD = "held"
    LATER = "later"
    BOTH = "both"


def every(entries: Sequence[Entry]) -> list[Conflict]:
    by_id = {entry.id: entry for entry in entries}
    return [
        Conflict(entry, [by_id[name] for name in entry.conflicts_with if name in by_id])
        for entry in entries
        if entry.status is Status.PROPOSED
    ]


def named(entries: Sequence[Entry], name: str) -> Conflict:
    """By its later entry, or by the held one where only one disputes that."""
    entry, waiting = lookup.by_id(entries, name), every(entries)
    found = [one for one in waiting if one.challenger is entry] or [one for one in waiting if entry in one.held]
    if len(found) != 1:
        raise CarryError(f"No one conflict over {name} waits. `carry review` lists those that do.")
    return found[0]


def settle(space: Workspace, name: str, choice: Choice, author: Author = PERSON) -> Receipt:
    writing.require_person(author)
    with writing.planning(space, author) as plan:
        conflict = named(plan.entries, name)
        steps: dict[Choice, list[Step]] = {
            Choice.HELD: [Retire(target=conflict.challenger.id)],
            Choice.LATER: [Restore(target=conflict.challenger.id)],
            Choice.BOTH: [Restore(target=entry.id, beside=True) for entry in conflict.sides],
        }
        return writing.submit(space, plan, steps[choice], author)
