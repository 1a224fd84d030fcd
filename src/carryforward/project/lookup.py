"""Finds what the person named: an entry, or lines of a transcript."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from carryforward.entries.entry import Entry
from carryforward.errors import CarryError
from carryforward.kinds import Authority
from carryforward.project import withheld
from carryforward.project.workspace import Workspace
from carryforward.records.session import Session
from carryforward.store import archive
from carryforward.store.records import Opened
from carryforward.store.rows import Transcript
from carryforward.transcripts.reading import reopen

_SHORTEST_ID = 4


class Reopened(NamedTuple):
    transcript: Transcript
    text: str
    session: Session


def abbreviates(name: str, whole_id: str) -> bool:
    return len(name) >= _SHORTEST_ID and whole_id.startswith(name)


def by_id(entries: Sequence[Entry], name: str) -> Entry | None:
    """By its id, an id that it has absorbed, or the start of either."""
    if len(name) < _SHORTEST_ID:
        return None
    found = [entry for entry in entries if entry.id == name] or [
        entry for entry in entries if any(known.startswith(name) for known in entry.ids)
    ]
    if len(found) > 1:
        raise CarryError(f"{name} fits several entries: {', '.join(entry.id for entry in found)}.")
    return found[0] if found else None


def transcript(space: Workspace, name: str) -> Reopened:
    """An archived transcript. Words that the person asked to forget are left out."""
    with space.database.reading() as connection:
        found = archive.named(connection, space.project, name)
        if found is None:
            theirs = " If it is a teammate's, the team's server shows it where they have shared it."
            raise CarryError(f"Project {space.project.name} has no sessions/{name}." + theirs * space.link.exists())
        text = archive.text_of(connection, found)
    text = withheld.masked(space, text)
    return Reopened(found, text, reopen(found, text))


def count_as_use(space: Workspace, opened: Sequence[Entry], author: Authority) -> None:
    """Opening an entry keeps it from fading. A store that cannot be written can still be read."""
    if fading := [entry for entry in opened if entry.fades_after]:
        with suppress(CarryError):
            space.record(*(Opened(time=space.now(), author=author, target=entry.id) for entry in fading))


def named(space: Workspace, name: str) -> Entry:
    entry = by_id(space.entries(), name.strip())
    if entry is None:
        raise CarryError(
            f"Project {space.project.name} has no entry {name}. Give four or more characters of an id from "
            "`carry list --all`."
        )
    return entry
