"""Derives a project's entries from its archive and its journal."""

from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from carryforward import freshness
from carryforward.distill import observing, parallel
from carryforward.distill.model.answered import Review
from carryforward.distill.points import points_of
from carryforward.distill.rules import digests
from carryforward.distill.rules.extraction import Extractor
from carryforward.distill.rules.triggers import add_triggers
from carryforward.entries import authored
from carryforward.entries.digest import Point
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.entries.requests import Declined, Request
from carryforward.entries.settle import settle
from carryforward.forget import requests
from carryforward.metrics import feedback
from carryforward.project import identity, recording, user_scope, withheld, write_log
from carryforward.project.workspace import Workspace, clock
from carryforward.publishing import publish
from carryforward.store import archive, derived, jobs, projects
from carryforward.store.database import Database
from carryforward.store.records import Journal
from carryforward.store.rows import Project
from carryforward.team import fetched, owners
from carryforward.tree import mirroring


def consolidate(space: Workspace, *, everywhere: bool = False, alone: bool = False) -> list[Entry]:
    """Other projects follow when something about the person has changed, or with `everywhere`; never with `alone`."""
    if space.database.access:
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


def consolidate_all(
    space: Workspace, stale: Sequence[Project], personal: Collection[str], pool: parallel.WorkerPool
) -> None:
    """As `consolidate` of each, but few are derived twice: those whose ids are in `personal` go before the rest."""
    if len(stale) < 2 or space.database.access:
        pool.dismiss()  # they would only take memory
        for project in stale:
            consolidate(space.on(project))
        return
    first = [project for project in stale if project.id in personal]
    rest = [project for project in stale if project.id not in personal]
    changed = _derive_each(space, first, pool)
    while rest or changed:
        if changed:
            rest = [project for project in _in_use(space) if project not in rest] + rest
            rest = [project for project in rest if not freshness.is_fresh(space.on(project))]
        changed, rest = _derive_each(space, rest, pool), []


def _derive_each(space: Workspace, wanted: Sequence[Project], pool: parallel.WorkerPool) -> bool:
    """Whether something about the person has changed. The largest go first, so that the cores finish together."""
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
    wanted = sorted(wanted, key=lambda project: sizes.get(project.id, (0, 0)), reverse=True)
    # A worker opens the home afresh, so it would have neither a server to talk to nor another clock.
    is_plain = not (space.exchange or space.database.shared) and space.now is clock
    outcomes = (pool if is_plain and len(wanted) > 1 else parallel.WorkerPool(0)).attempts(
        partial(_derive_in, space.home), wanted
    )
    done = zip(wanted, outcomes, strict=True)
    changed = [_derive(space.on(project))[1] if outcome is None else outcome for project, outcome in done]
    return any(changed)


def _derive_in(home: Path, project: Project) -> bool:
    with closing(Database(home, url="")) as database:
        return _derive(Workspace(home, database, project, consolidate))[1]


def _in_use(space: Workspace) -> list[Project]:
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
        return [project for project in projects.every(connection) if project.id in sizes]


def rebuild(space: Workspace) -> list[Entry]:
    """Reads every archived transcript again. The old entries serve until the new ones are ready."""
    with space.database.writing() as connection:
        digests.clear(connection, space.project)
    return consolidate(space)


def _for_the_team(space: Workspace) -> list[Entry]:
    """From everybody's sessions. It gives only what the caller may see, and clears the jobs that it has done."""
    with space.lock():
        with space.database.reading() as connection:
            last = jobs.latest(connection, space.project)
        _derive(space.whole())
        with space.database.writing() as connection:
            jobs.finish(connection, space.project, last)
    return space.entries()


def _derive(space: Workspace) -> tuple[list[Entry], bool]:
    with space.lock(), parallel.without_collector():
        if not space.database.access:
            mirroring.absorb(space)
        if space.exchange:
            space.exchange(space)
        inputs = None if space.database.access else freshness.inputs(space)
        history, entries, watched, personal = _settled(space)
        entries = fetched.with_the_teams(space, entries)
        asked = requests.pending(history, entries, space.journal(Declined, Review))
        before = withheld.requests(space)
        with space.database.writing() as connection:
            derived.put(connection, space.project, Request, asked)
        pending = withheld.requests(space)
        whole, entries = entries, withheld.entries_without(space, entries, pending) if pending else entries
        with space.database.writing() as connection:
            derived.put(connection, space.project, Entry, whole if pending else [])
            recording.commit(connection, space.project, entries)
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
        *points_of(division.project.history, journal, extractor.weights),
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
