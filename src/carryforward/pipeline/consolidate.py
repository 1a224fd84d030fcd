"""Derives a project's entries from its archive and its journal."""

from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from carryforward.distill.points import points_of
from carryforward.distill.triggers import add_triggers
from carryforward.gate import writes
from carryforward.lifecycle import requests, subjects
from carryforward.lifecycle.settle import settle
from carryforward.measure import feedback
from carryforward.pipeline import freshness, identity, parallel, user_scope
from carryforward.pipeline.checkout import observing
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.forget import withheld
from carryforward.pipeline.publish import publish
from carryforward.pipeline.team import fetched, owners
from carryforward.pipeline.workspace import Workspace
from carryforward.pipeline.writes import mirroring, write_log
from carryforward.records.archive import Project
from carryforward.records.digest import Point
from carryforward.records.entry import Entry
from carryforward.records.forgetting import Declined, Request
from carryforward.records.history import History
from carryforward.records.journal import Journal
from carryforward.records.review import Review
from carryforward.store import archive, derived, digests, jobs, projects
from carryforward.store.database import Database
from carryforward.tree import authored
from carryforward.tree.disk import Mirror
from carryforward.tree.ledger import Ledger


def consolidate(space: Workspace, *, everywhere: bool = False, alone: bool = False) -> list[Entry]:
    """Other projects follow when something about the person has changed, or with `everywhere`; never with `alone`."""
    if space.database.seat:
        return _for_the_team(space)
    entries, personal = _derive(space)
    if (personal or everywhere) and not alone:
        others = [space.on(project) for project in _in_use(space) if project.id != space.project.id]
        have_news = [_derive(other)[1] for other in others]
        if any(have_news):  # for those that were derived before it was offered
            entries, _ = _derive(space)
            for other in others:
                _derive(other)
    return entries


def consolidate_all(space: Workspace, stale: Sequence[Project], personal: Collection[str], crew: parallel.Crew) -> None:
    """As `consolidate` of each, but few are derived twice: those whose ids are in `personal` go before the rest."""
    if len(stale) < 2 or space.database.seat:
        crew.dismiss()  # they would only take memory
        for project in stale:
            consolidate(space.on(project))
        return
    first = [project for project in stale if project.id in personal]
    rest = [project for project in stale if project.id not in personal]
    changed = _derive_each(space, first, crew)
    while rest or changed:
        if changed:
            rest = [project for project in _in_use(space) if project not in rest] + rest
            rest = [project for project in rest if not freshness.is_fresh(space.on(project))]
        changed, rest = _derive_each(space, rest, crew), []


def _derive_each(space: Workspace, wanted: Sequence[Project], crew: parallel.Crew) -> bool:
    """Whether something about the person has changed. The largest go first, so that the cores finish together."""
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
    wanted = sorted(wanted, key=lambda project: sizes.get(project.id, (0, 0)), reverse=True)
    # A worker opens the home afresh, so it would have neither a server to talk to nor another clock.
    is_plain = space == Workspace(space.home, space.database, space.project, space.named) and not space.database.shared
    outcomes = (crew if is_plain and len(wanted) > 1 else parallel.Crew(0)).attempts(
        partial(_derive_in, space.home), wanted
    )
    done = zip(wanted, outcomes, strict=True)
    changed = [_derive(space.on(project))[1] if outcome is None else outcome for project, outcome in done]
    return any(changed)


def _derive_in(home: Path, project: Project) -> bool:
    with closing(Database(home, url="")) as database:
        return _derive(Workspace(home, database, project, named=True))[1]


def _in_use(space: Workspace) -> list[Project]:
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
        return [project for project in projects.every(connection) if project.id in sizes]


def with_the_withheld(space: Workspace) -> list[Entry]:
    """The entries, and those that a request to forget keeps out of the store too."""
    if not withheld.requests(space):
        return space.entries()
    with space.lock():
        entries = fetched.with_the_teams(space, _settled(space.whole())[1])
    seat = space.database.seat
    return [entry for entry in entries if not seat or not entry.owner or entry.owner == seat.person]


def take_edits(space: Workspace) -> None:
    """Before a read, so that it shows what the person has changed in the tree's files."""
    if not space.database.seat and Mirror(space.tree).behind():
        consolidate(space)


def rebuild(space: Workspace) -> list[Entry]:
    """Reads every archived transcript again. The old entries serve until the new ones are ready."""
    with space.database.writing() as connection:
        digests.clear(connection, space.project)
    return consolidate(space)


def _for_the_team(space: Workspace) -> list[Entry]:
    """From everybody's sessions. It gives only what the seat may see, and clears the jobs that it has done."""
    with space.lock():
        with space.database.reading() as connection:
            last = jobs.latest(connection, space.project)
        _derive(space.whole())
        with space.database.writing() as connection:
            jobs.finish(connection, space.project, last)
    return space.entries()


def _derive(space: Workspace) -> tuple[list[Entry], bool]:
    with space.lock(), parallel.without_collector():
        if not space.database.seat:
            mirroring.absorb(space)
        if space.exchange:
            space.exchange(space)
        inputs = None if space.database.seat else freshness.inputs(space)
        history, entries, watched, personal = _settled(space)
        entries = fetched.with_the_teams(space, entries)
        asked = requests.pending(history, entries, space.journal(Declined, Review))
        before = withheld.requests(space)
        with space.database.writing() as connection:
            derived.put(connection, space.project, Request, asked)
        pending = withheld.requests(space)
        if pending:
            entries = withheld.entries_without(space, entries, pending)
        with space.database.writing() as connection:
            writes.commit(connection, space.project, entries)
        if inputs:  # a replica keeps no tree
            publish(space, withheld.without(space, history))
            freshness.note(space, inputs, watched, entries)
    return entries, personal or [one for one in before if one.everywhere] != [one for one in pending if one.everywhere]


def _settled(space: Workspace) -> tuple[History, list[Entry], observing.Watched, bool]:
    extractor, folder = Extractor(space.home), identity.checkout(space.database, space.project)
    if folder:
        observing.instruction_files(space, folder)
    history, journal = extractor.history(space), space.journal()
    ledger = Ledger(journal)
    division = owners.Division(history, authored.points(ledger.effects))
    points = [
        *points_of(subjects.keyed(division.project.history), journal, extractor.weights),
        *division.project.written,
    ]
    watched = observing.Watched.by([statement for point in points for statement in point.statements])
    if folder and (observed := observing.branches_and_files(space, folder, watched)):
        journal.add(observed)
    with space.database.writing() as connection:
        personal = user_scope.offer(connection, space.project, points)
        points = [*points, *user_scope.visiting(connection, space.project, points, journal)]
        effects = write_log.with_other_projects(connection, space, ledger, points)
        write_log.save_horizon(connection, space, history)
        transcripts = archive.every(connection, space.project)
    authored.add_rulings(ledger, effects, journal)

    def entries_of(points: list[Point], history: History) -> list[Entry]:
        entries = settle(points, history, journal, space.now())
        authored.amend(entries, effects, points, journal)
        add_triggers(entries, points, history, journal)
        feedback.apply(entries, history, journal)
        return entries

    entries = entries_of(points, division.project.history)
    division.mark(entries, transcripts)
    for person, share in division.people.items():
        own = [*points_of(share.history, Journal(), extractor.weights), *share.written]
        taken = {entry.id for entry in entries}
        entries += [replace(one, owner=person) for one in entries_of(own, share.history) if one.id not in taken]
    return history, entries, watched, personal
