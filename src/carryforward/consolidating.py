"""Runs the flow for a project, and for the others that have to follow it."""

from collections.abc import Collection, Sequence

from carryforward import flow, freshness
from carryforward.distill.rules import digests
from carryforward.entries.entry import Entry
from carryforward.project import folded
from carryforward.project.workspace import Workspace
from carryforward.store import jobs, projects
from carryforward.store.rows import Project


def consolidate(space: Workspace, *, everywhere: bool = False, alone: bool = False) -> list[Entry]:
    """Other projects follow when something about the person has changed, or with `everywhere`; never with `alone`."""
    if space.database.access:
        return _for_the_team(space)
    entries, personal = flow.run(space)
    if (personal or everywhere) and not alone:
        others = [space.on(project) for project in _in_use(space) if project.id != space.project.id]
        have_news = [flow.run(other)[1] for other in others]
        if any(have_news):  # for those that were derived before it was offered
            entries, _ = flow.run(space)
            for other in others:
                flow.run(other)
    return entries


def consolidate_all(space: Workspace, stale: Sequence[Project], personal: Collection[str]) -> None:
    """As `consolidate` of each, but few are derived twice: those whose ids are in `personal` go before the rest."""
    if len(stale) < 2 or space.database.access:
        for project in stale:
            consolidate(space.on(project))
        return
    first = [project for project in stale if project.id in personal]
    rest = [project for project in stale if project.id not in personal]
    changed = _derive_each(space, first)
    while rest or changed:
        if changed:
            rest = [project for project in _in_use(space) if project not in rest] + rest
            rest = [project for project in rest if not freshness.is_fresh(space.on(project))]
        changed, rest = _derive_each(space, rest), []


def _derive_each(space: Workspace, wanted: Sequence[Project]) -> bool:
    """Whether something about the person has changed."""
    changed = [flow.run(space.on(project))[1] for project in wanted]
    return any(changed)


def _in_use(space: Workspace) -> list[Project]:
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
        return [project for project in projects.every(connection) if project.id in sizes]


def rebuild(space: Workspace) -> list[Entry]:
    """Reads every archived transcript again. The old entries serve until the new ones are ready."""
    with space.database.writing() as connection:
        digests.clear(connection, space.project)
    folded.discard(space.whole())
    return consolidate(space)


def _for_the_team(space: Workspace) -> list[Entry]:
    """From everybody's sessions. It gives only what the caller may see, and clears the jobs that it has done."""
    with space.lock():
        with space.database.reading() as connection:
            last = jobs.latest(connection, space.project)
        flow.run(space.whole())
        with space.database.writing() as connection:
            jobs.finish(connection, space.project, last)
    return space.entries()
