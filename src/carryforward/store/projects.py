"""Projects, and the folders and remotes that each is known by."""

import uuid
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from carryforward.store import access, changes
from carryforward.store.rows import Project, Transcript
from carryforward.store.schema import aliases, entries, journal, metadata, projects, transcripts, unscreened


def every(connection: Connection) -> list[Project]:
    return [Project(*row) for row in connection.execute(_reachable(connection).order_by(projects.c.name))]


def named(connection: Connection, name: str) -> Project | None:
    row = connection.execute(_reachable(connection).where(projects.c.name == name)).first()
    return Project(*row) if row else None


def known_as(connection: Connection, alias: str) -> Project | None:
    row = connection.execute(select(projects).join(aliases).where(aliases.c.alias == alias)).first()
    return Project(*row) if row else None


def create(connection: Connection, name: str) -> Project:
    """A new project. Where the name is taken, it gets a number."""
    free, number = name, 1
    while named(connection, free):
        number += 1
        free = f"{name}-{number}"
    project = Project(uuid.uuid4().hex, free)
    connection.execute(insert(projects).values(id=project.id, name=project.name, excluded=False))
    return project


def aliases_of(connection: Connection, project: Project, prefix: str = "") -> list[str]:
    """Those that start with the prefix, without it."""
    found = connection.scalars(select(aliases.c.alias).where(aliases.c.project == project.id))
    return sorted(alias.removeprefix(prefix) for alias in found if alias.startswith(prefix))


def give_aliases(connection: Connection, project: Project, names: Iterable[str]) -> None:
    """Any that another project has are taken from it."""
    for name in names:
        connection.execute(delete(aliases).where(aliases.c.alias == name))
        connection.execute(insert(aliases).values(alias=name, project=project.id))


def sizes(connection: Connection) -> dict[str, tuple[int, int]]:
    """How many live transcripts and how many entries each project has, by id. Those with neither are left out."""
    sessions = _counts(connection, select(transcripts.c.project).where(transcripts.c.live))
    kept = _counts(connection, select(entries.c.project))
    return {name: (sessions.get(name, 0), kept.get(name, 0)) for name in sessions | kept}


def holding(connection: Connection, transcript: str) -> list[Project]:
    """The projects that have a transcript of this name."""
    query = _reachable(connection).join(transcripts).where(transcripts.c.name == transcript).order_by(projects.c.name)
    query = query.where(access.visible_transcripts(connection))
    return [Project(*row) for row in connection.execute(query)]


def set_excluded(connection: Connection, project: Project, excluded: bool) -> None:
    connection.execute(update(projects).where(projects.c.id == project.id).values(excluded=excluded))


def to_screen(connection: Connection) -> list[Project]:
    return [Project(*row) for row in connection.execute(_reachable(connection).join(unscreened))]


def set_screened(connection: Connection, project: Project, screened: bool) -> None:
    connection.execute(delete(unscreened).where(unscreened.c.project == project.id))
    if not screened:
        connection.execute(insert(unscreened).values(project=project.id))


def with_prefix(connection: Connection, prefix: str) -> dict[str, Project]:
    """Every project's aliases that start with the prefix, without it."""
    query = select(aliases.c.alias, projects).join(projects).where(aliases.c.alias.startswith(prefix))
    return {row[0].removeprefix(prefix): Project(*row[1:]) for row in connection.execute(query)}


def rename_transcript(connection: Connection, project: Project, transcript: Transcript, name: str) -> None:
    connection.execute(update(transcripts).where(transcripts.c.id == transcript.id).values(name=name))
    changes.log(connection, project, changes.TRANSCRIPT, [transcript.name, name])


def dissolve(connection: Connection, project: Project, heir: Project) -> None:
    """Removes a project. The heir gets its aliases and journal, and must have its transcripts already."""
    for table in (aliases, journal):
        connection.execute(update(table).where(table.c.project == project.id).values(project=heir.id))
    for table in reversed(metadata.sorted_tables):
        if "project" in table.c:
            connection.execute(delete(table).where(table.c.project == project.id))
    connection.execute(delete(projects).where(projects.c.id == project.id))


def _reachable(connection: Connection) -> Select[*tuple[Any, ...]]:
    return select(projects).where(access.within_reach(connection, projects.c.id))


def _counts(connection: Connection, owners: Select[str]) -> dict[str, int]:
    query = owners.add_columns(func.count()).group_by(*owners.selected_columns)
    return {row[0]: row[1] for row in connection.execute(query)}
