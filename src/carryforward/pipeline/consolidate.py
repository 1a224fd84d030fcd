"""Derives a project's entries from its archive and its journal."""

from collections.abc import Callable

from msgspec.structs import replace

from carryforward.distill.points import points_of
from carryforward.distill.triggers import add_triggers
from carryforward.gate import writes
from carryforward.lifecycle import requests
from carryforward.lifecycle.settle import settle
from carryforward.measure import feedback
from carryforward.pipeline import identity, mirroring, observing, sharing, withheld, written
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.publish import publish
from carryforward.pipeline.workspace import Workspace
from carryforward.records.entry import Entry
from carryforward.records.forgetting import Declined, Request
from carryforward.records.history import History
from carryforward.records.review import Review
from carryforward.store import derived, digests, projects
from carryforward.tree import authored
from carryforward.tree.disk import Mirror
from carryforward.tree.ledger import Ledger


def consolidate(space: Workspace, *, everywhere: bool = False, alone: bool = False) -> list[Entry]:
    """Other projects follow when something about the person has changed, or with `everywhere`; never with `alone`."""
    entries, personal = _derive(space)
    if (personal or everywhere) and not alone:
        with space.database.reading() as connection:
            in_use = projects.sizes(connection).keys() - {space.project.id}
            others = [project for project in projects.every(connection) if project.id in in_use]
        for project in others:
            _derive(space.on(project))
    return entries


def take_edits(space: Workspace) -> None:
    """Before a read, so that it shows what the person has changed in the tree's files."""
    if Mirror(space.tree).changed():
        consolidate(space)


def rebuild(space: Workspace) -> list[Entry]:
    """Reads every archived transcript again. The old entries serve until the new ones are ready."""
    with space.database.writing() as connection:
        digests.clear(connection, space.project)
    return consolidate(space)


def _derive(space: Workspace) -> tuple[list[Entry], bool]:
    with space.lock():
        mirroring.absorb(space)
        history, entries, personal = _settled(space)
        asked = requests.pending(history, entries, space.journal(Declined, Review))
        before = withheld.requests(space)
        with space.database.writing() as connection:
            derived.put(connection, space.project, Request, asked)
        pending = withheld.requests(space)
        if pending:
            entries = _without(entries, withheld.scrubber(space, pending).finds)
        with space.database.writing() as connection:
            writes.commit(connection, space.project, entries)
        publish(space, withheld.without(space, history))
    return entries, personal or any(request.everywhere for request in {*before} ^ {*pending})


def _settled(space: Workspace) -> tuple[History, list[Entry], bool]:
    extractor, folder = Extractor(space.home), identity.checkout(space.database, space.project)
    if folder:
        observing.instruction_files(space, folder)
    history, journal = extractor.history(space), space.journal()
    ledger = Ledger(journal)
    points = [*points_of(history, journal, extractor.weights), *authored.points(ledger.effects)]
    statements = [statement for point in points for statement in point.statements]
    if folder and (observed := observing.branches_and_files(space, folder, statements)):
        journal.add(observed)
    with space.database.writing() as connection:
        personal = sharing.offer(connection, space.project, points)
        points = [*points, *sharing.visiting(connection, space.project, points, journal)]
        effects = written.with_other_projects(connection, space, ledger, points)
        written.save_horizon(connection, space, history)
    authored.add_rulings(ledger, effects, journal)
    entries = settle(points, history, journal, space.now())
    authored.amend(entries, effects, points, journal)
    add_triggers(entries, points, history, journal)
    feedback.apply(entries, history, journal)
    return history, entries, personal


def _without(entries: list[Entry], found: Callable[[str], bool]) -> list[Entry]:
    """No other entry points at a withheld one, or quotes it as the reason for its own end."""
    gone = {entry.id for entry in entries if withheld.holds(entry, found)}
    return [
        replace(
            entry,
            supersedes=tuple(name for name in entry.supersedes if name not in gone),
            conflicts_with=tuple(name for name in entry.conflicts_with if name not in gone),
            superseded_by=None if entry.superseded_by in gone else entry.superseded_by,
            status_reason=(
                "it gave way to something that you asked to forget"
                if entry.status_reason and gone & {entry.superseded_by, *entry.conflicts_with}
                else entry.status_reason
            ),
        )
        for entry in entries
        if entry.id not in gone
    ]
