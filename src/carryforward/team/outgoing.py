"""Which of a laptop's journal records go to the server, and in what form."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Row

from carryforward.claims.claim import Scope
from carryforward.entries.imported import is_imported
from carryforward.entries.steps import Dismiss
from carryforward.entries.writes import Settled, Undone, Witnessed, Write
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.store.records import Journal
from carryforward.team import fetched, wire
from carryforward.team.link import Link
from carryforward.team.messages import Record


def records(space: Workspace, link: Link, rows: Sequence[Row[Any]]) -> Iterator[tuple[int, Record]]:
    """Each with the number up to which the journal is sent once it is."""
    packed = [(row.seq, wire.packed(row.type, row.body)) for row in rows if row.type != Tombstone.__name__]
    own = [(seq, record) for seq, record in packed if not record.body.get("by")]  # the others came from the server
    local = _about_handovers(space) if own else set()
    own = [(seq, record) for seq, record in own if record.body.get("id") not in local]
    if link.token.agent:
        own = [(seq, record) for seq, record in own if record.type == Write.__name__]
    elif any(record.type in (Write.__name__, Witnessed.__name__) for _, record in own):
        yield from ((link.journal, record) for record in _witnesses(space))
    unknown = _personal_and_unknown(space) if own else set()
    for seq, record in own:
        if steps := record.body.get("steps"):
            record.body["steps"] = [step for step in steps if step["step"] == "add" or step["target"] not in unknown]
        if record.type != Witnessed.__name__ and (record.body.get("steps") or not steps):
            yield seq, record


def _witnesses(space: Workspace) -> Iterator[Record]:
    """That an agent made an edit, without its tool call: that is part of a private transcript."""
    ledger = write_log.ledger(space)
    for write in ledger.writes:
        if not write.by and not _dismisses_a_handover(write) and (call := ledger.witness(write)) and not call.by:
            moment = write.saved or write.time
            yield wire.packed(*Journal.row(replace(call, time=moment, ended=moment, wrote="", removed="")))


def _about_handovers(space: Workspace) -> set[str]:
    """The ids of dismissals, and of what approves or undoes one. They stay on this machine, as hand-overs do."""
    journal = space.journal(Write, Settled, Undone)
    found = {write.id for write in journal.of(Write) if _dismisses_a_handover(write)}
    answers: list[Settled | Undone] = [*journal.of(Settled), *journal.of(Undone)]
    for answer in answers:
        if answer.target in found:
            found.add(answer.id)
    return found


def _dismisses_a_handover(write: Write) -> bool:
    return any(isinstance(step, Dismiss) and step.handover for step in write.steps)


def _personal_and_unknown(space: Workspace) -> set[str]:
    """Entries from the person's other projects or an agent's memory. The server could not tell a change is private."""
    with space.database.reading() as connection:
        known = {entry.id for entry in fetched.last(connection, space).entries}
    local = (entry for entry in space.entries() if entry.scope is Scope.USER or is_imported(entry))
    return {name for entry in local if entry.id not in known for name in entry.ids}
