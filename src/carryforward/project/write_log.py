"""Reads the journal's deliberate writes, and adds proposals to them."""

import secrets
from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection

from carryforward.entries import proposals
from carryforward.entries.entry import Author
from carryforward.entries.history import History
from carryforward.entries.ledger import RECORDS, Ledger
from carryforward.entries.steps import BY_FILE, Step
from carryforward.entries.writes import LapseDate, Write
from carryforward.project import withheld
from carryforward.project.recording import RefusedError
from carryforward.project.workspace import Workspace
from carryforward.store import derived


def ledger(space: Workspace) -> Ledger:
    return Ledger(space.journal(*RECORDS))


def files(space: Workspace, known: Ledger | None = None) -> dict[str, str]:
    """Those of instructions/ and skills/, less any words that the person has asked to forget."""
    if not (found := (known or ledger(space)).files):
        return found
    scrubber = withheld.scrubber(space, withheld.requests(space))
    return {path: scrubber.scrub(text) for path, text in found.items() if not scrubber.finds(path)}


def save_lapse_date(connection: Connection, space: Workspace, history: History) -> None:
    starts = [digest.started for digest in history.sessions if digest.worked and digest.started]
    lapsed = starts[-proposals.LAPSES_AFTER :][:1] if len(starts) >= proposals.LAPSES_AFTER else []
    derived.put(connection, space.project, LapseDate, [LapseDate(time) for time in lapsed])


def queue(space: Workspace, known: Ledger) -> list[Write]:
    if not known.waiting:
        return []
    with space.database.reading() as connection:
        dates = {project.id: found for project, found in derived.by_project(connection, LapseDate).items()}
    return proposals.queue(known.waiting, next((one.time for one in dates.get(space.project.id, ())), None))


def new_id() -> str:
    return secrets.token_hex(4)


def new(space: Workspace, steps: Sequence[Step], author: Author, because: str = "", held: str = "") -> Write:
    return Write(
        time=space.now(),
        author=author.authority,
        id=new_id(),
        steps=tuple(steps),
        by=author.name,
        door=author.door,
        session=author.session,
        because=because,
        held=held,
    )


def propose(space: Workspace, write: Write) -> str:
    """Gives the proposal's id, which is an earlier one's where the same waits already."""
    # An edit of a file may be the person's own, and must not be lost for being like something else.
    known, repeats = ledger(space), partial(proposals.repeats, exactly=write.door == BY_FILE)
    if any(repeats(write.steps, earlier) for earlier in known.rejected):
        raise RefusedError("The person has rejected this before, so do not propose it again. Nothing was stored.")
    for earlier in queue(space, known):
        alike = [type(step) for step in write.steps] == [type(step) for step in earlier.steps]
        if alike and repeats(write.steps, earlier) and repeats(earlier.steps, write):
            return earlier.id
    space.record(write)
    return write.id
