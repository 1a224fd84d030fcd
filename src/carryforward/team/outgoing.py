"""Which of a laptop's journal records go to the server, and in what form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Row

from carryforward.claims.claim import Scope
from carryforward.distill.model import answered
from carryforward.distill.model.answered import Reading
from carryforward.entries.entry import Entry, Wording, by_any_id
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Add, Amend, Dismiss, Put
from carryforward.entries.writes import Settled, Undone, Witnessed, Write
from carryforward.kinds import Authority
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.store.records import Journal
from carryforward.team import wire
from carryforward.team.link import Link
from carryforward.team.messages import Record


def records(space: Workspace, link: Link, rows: Sequence[Row[Any]], unsent: set[str]) -> Iterator[tuple[int, Record]]:
    """Each with the number up to which the journal is sent once it is. `unsent` names the private transcripts."""
    packed = [(row.seq, wire.packed(row.type, row.body)) for row in rows if row.type != Tombstone.__name__]
    own = [(seq, record) for seq, record in packed if not record.body.get("by")]  # the others came from the server
    if not own:
        return
    ledger, entries = write_log.ledger(space), by_any_id(space.entries())
    local = _about_handovers(space)
    own = [(seq, record) for seq, record in own if record.body.get("id") not in local]
    if link.token.agent:
        own = [(seq, record) for seq, record in own if record.type == Write.__name__]
    elif any(record.type in (Write.__name__, Witnessed.__name__) for _, record in own):
        yield from ((link.journal, record) for record in _witnesses(space))
    # What takes an entry from the team goes first, so that no teammate has it in between.
    early = [*(record for _, record in own if _scopes(record, Scope.PRIVATE)), *_held_back(space, ledger, entries, own)]
    private = _made_private(ledger, entries)
    first = {wire.identity(record): (link.journal, record) for record in early}
    for seq, record in [*first.values(), *(one for one in own if wire.identity(one[1]) not in first)]:
        is_unseen = record.body.get("held") and not link.token.agent and record not in early
        if record.type != Witnessed.__name__ and not is_unseen and _trim(record, entries, private):
            yield seq, _as_listed(_without_sessions(record, unsent), link.since)


def _as_listed(record: Record, connected: datetime) -> Record:
    """Of a line from before connecting, the team gets the words that were listed, and not how they came about."""
    write = msgspec.convert(record.body, Write) if record.type == Write.__name__ else None
    if not write or write.time >= connected or any(isinstance(step, Put) for step in write.steps):
        return record
    # The team's wording follows only the edits that it can see.
    agreed = (
        Amend(target=step.target, scope=Scope.PROJECT, seen=Wording(step.text, step.text))
        for step in write.steps
        if isinstance(step, Amend) and step.text and write.private is False
    )
    return wire.packed(*Journal.row(replace(write, steps=(*write.steps, *agreed), private=True)))


def _without_sessions(record: Record, names: set[str]) -> Record:
    """A model may have read them before they were made private."""
    if not (names and record.type == Reading.__name__):
        return record
    reading = msgspec.convert(record.body, Reading)
    quoting = {one.target for one in reading.steps if (quote := answered.quote_of(one)) and quote.session in names}
    kept = answered.without(reading, quoting | {one.target for one in reading.reopened if one.quote.session in names})
    theses = {name: thesis for name, thesis in reading.theses.items() if name not in names}
    return wire.packed(*Journal.row(replace(kept, theses=theses)))


def _scopes(record: Record, scope: Scope) -> list[str]:
    """The entries that it moves to that scope."""
    steps = record.body.get("steps", ()) if record.type == Write.__name__ else ()
    return [step["target"] for step in steps if step["step"] == "amend" and step.get("scope") == scope]


def _ids(names: Iterable[str], entries: Mapping[str, Entry]) -> set[str]:
    return {one for name in names for one in (entries[name].ids if name in entries else (name,))}


def _made_private(ledger: Ledger, entries: Mapping[str, Entry]) -> set[str]:
    """By the journal, since a change is sent before the entries follow it."""
    found: set[str] = set()
    for step in (effect.step for effect in ledger.effects if effect.authority.has_person):
        if isinstance(step, Add | Amend) and step.scope:
            # The server has to know what a new line ends.
            stays = step.scope is Scope.PRIVATE and not (isinstance(step, Add) and step.replaces)
            found = found | _ids([step.target], entries) if stays else found - _ids([step.target], entries)
    return found


def _held_back(
    space: Workspace, ledger: Ledger, entries: Mapping[str, Entry], own: Sequence[tuple[int, Record]]
) -> Iterator[Record]:
    """Earlier writes that may go now: a proposal that the person has approved, and those of an entry they share."""
    approved = {record.body["target"] for _, record in own if record.body.get("approved")}
    shared = _ids((name for _, record in own for name in _scopes(record, Scope.PROJECT)), entries)
    # The server deleted the writes of an entry that was made private, and an undo of that needs them again.
    undone = {record.body["target"] for _, record in own if record.type == Undone.__name__}
    for undoing in reversed(space.journal(Undone).of(Undone) if undone else ()):
        undone |= {undoing.target} if undoing.id in undone else set()
    steps = (step for write in ledger.writes if write.id in undone for step in write.steps)
    moved = _ids((step.target for step in steps if isinstance(step, Amend) and step.scope), entries)
    sharing = {record.body["id"] for _, record in own if _scopes(record, Scope.PROJECT)}
    shared_at = [write.time for write in ledger.writes if write.id in sharing]
    for write in (one for one in ledger.writes if not one.by and not _dismisses_a_handover(one)):
        targets = set() if write.held else {step.target for step in write.steps}
        if targets & shared and write.time < max(shared_at):  # the team gets today's words, and no earlier ones
            yield wire.packed(*Journal.row(replace(write, private=True)))
        elif targets & moved or write.id in approved:
            yield wire.packed(*Journal.row(write))


def _trim(record: Record, entries: Mapping[str, Entry], private: set[str]) -> bool:
    """Takes out what stays on this machine, and says whether anything is left."""
    body = record.body
    if record.type not in (Write.__name__, Settled.__name__) or not body["steps"]:
        return True
    if body.get("because") and body["author"] != Authority.PERSON:
        body["because"] = ""  # an agent's account may repeat anything that the person said
    kept = []
    for step in body["steps"]:
        entry = entries.get(step["target"])
        if entry and step["step"] == "amend" and step.get("scope") == Scope.PRIVATE:
            kept.append(step | {"withdraws": any(not span.by for span in entry.provenance)})  # it began here
        elif "guard" not in step and step["target"] not in private:
            kept.append(step)
    body["steps"] = kept
    return bool(kept)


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
