"""The person's word on an entry: archive it, restore it, or settle a conflict."""

from collections.abc import Sequence

from msgspec import Struct

from carryforward.claims.claim import Scope
from carryforward.entries.entry import Entry
from carryforward.errors import CarryError
from carryforward.kinds import Authority, Status
from carryforward.project import lookup
from carryforward.project.workspace import Workspace
from carryforward.store.records import Archived, Restored


class Conflict(Struct):
    """A later statement that could not retire what it seems to contradict."""

    challenger: Entry
    held: list[Entry]


def named(space: Workspace, name: str) -> Entry:
    entry = lookup.by_id(space.entries(), name.strip())
    if entry is None:
        raise CarryError(
            f"Project {space.project.name} has no entry {name}. Give four or more characters of an id from "
            "`carry list --all`."
        )
    return entry


def archive(space: Workspace, entry: Entry, author: Authority = Authority.PERSON) -> None:
    space.record(Archived(time=space.now(), author=author, target=entry.id))
    space.refresh(everywhere=entry.scope is Scope.USER)


def restore(space: Workspace, entry: Entry) -> list[Entry]:
    """Gives the entries whose place it takes."""
    active = {known.id for known in space.entries() if known.status is Status.ACTIVE}
    space.record(Restored(time=space.now(), target=entry.id))
    entries = space.refresh(everywhere=entry.scope is Scope.USER)
    return [other for other in entries if other.id in active and other.superseded_by == entry.id]


def conflicts(entries: Sequence[Entry]) -> list[Conflict]:
    by_id = {entry.id: entry for entry in entries}
    return [
        Conflict(entry, [by_id[name] for name in entry.conflicts_with if name in by_id])
        for entry in entries
        if entry.status is Status.PROPOSED
    ]
