"""Keeps a memory small. What is safe is done, as a change that can be undone; the rest is proposed."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from carryforward.distill import providers
from carryforward.distill.providers.metering import Metered
from carryforward.distill.providers.model import ModelError
from carryforward.distill.providers.settings import settings_of
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries import proposals
from carryforward.entries.entry import Author, Entry
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import BY_TENDING, Add
from carryforward.entries.writes import Write
from carryforward.kinds import Authority
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.tending import departures, generalising
from carryforward.tending.chores import Chore, duplicates, orphans, over_budget, untouched

_TENDING = Author(Authority.AGENT, door=BY_TENDING)
_NOT_SAFE = "tending is not sure of it"


class TendingReport(Struct):
    done: list[str] = []  # ids in the log
    proposed: list[str] = []
    postponed: int = 0  # proposals for which the queue had no room
    failure: str = ""  # of the model


def after_ingest(space: Workspace) -> None:
    """The safe steps. Extraction merges what it finds, so only what was written can have made a duplicate."""
    known = write_log.ledger(space)
    added = {one.step.target for one in known.effects if isinstance(one.step, Add)}
    chores = list(over_budget(known.files))
    entries = _tended(space, known)
    found = list(duplicates(entries, added)) if added else []
    if notes := [entry for entry in entries if not entry.is_backed]:
        gone = departures.of(space)
        found += orphans(notes, gone.files, gone.packages)
    if chores := chores + [chore for chore in found if chore.safe]:
        _carry_out(space, chores)


def tend(space: Workspace) -> TendingReport:
    space.refresh()  # which is where entries fade
    known = write_log.ledger(space)
    entries, gone, failure = _tended(space, known), departures.of(space), ""
    chores = [
        *over_budget(known.files),
        *duplicates(entries, {entry.id for entry in entries}),
        *orphans(entries, gone.files, gone.packages),
    ]
    if settings_of(space.home).review is not False and (model := providers.configured(space.home)):
        busy = _touched(chores)
        try:
            chores += generalising.general_rules([one for one in entries if one.id not in busy], Metered(space, model))
        except ModelError as error:
            failure = str(error)
    busy = _touched(chores)
    chores += untouched([one for one in entries if one.id not in busy], Extractor(space.home).history(space))
    report = _carry_out(space, chores)
    report.failure = failure
    return report


def _tended(space: Workspace, known: Ledger) -> list[Entry]:
    """Not what a program has stored: it expects to find each of its keys again."""
    stored = {one.step.target for one in known.effects if isinstance(one.step, Add) and one.step.data}
    return [entry for entry in space.entries() if entry.file and entry.id not in stored]


def _touched(chores: Iterable[Chore]) -> set[str]:
    steps = [step for chore in chores for step in chore.steps]
    return {name for step in steps for name in (step.target, *(step.replaces if isinstance(step, Add) else ()))}


def _carry_out(space: Workspace, chores: Sequence[Chore]) -> TendingReport:
    """Nothing is done twice: what the person has undone or rejected stays so. Only what has lapsed is asked again."""
    report, fresh = TendingReport(), list[Write]()
    with space.lock():
        known = write_log.ledger(space)
        queued = {write.id for write in write_log.queue(space, known)}
        lapsed = {write.id for write in known.waiting} - queued
        earlier = [write for write in known.writes if write.door == BY_TENDING and write.id not in lapsed]
        asked = {_subject(write) for write in earlier}
        for chore in chores:
            write = write_log.new(space, chore.steps, _TENDING, chore.why, "" if chore.safe else _NOT_SAFE)
            if _subject(write) in asked:
                continue
            asked.add(_subject(write))
            if chore.safe or len(queued) + len(report.proposed) < proposals.MOST_WAITING:
                fresh.append(write)
                (report.done if chore.safe else report.proposed).append(write.id)
            else:
                report.postponed += 1
        space.record(*fresh)
    if report.done:
        space.refresh()
    return report


def _subject(write: Write) -> tuple[str, ...]:
    """Whatever words a model finds this time, a rule for the same cases is the same proposal."""
    step = write.steps[0]
    return step.replaces if isinstance(step, Add) else (step.target, getattr(step, "before", ""))
