"""Projects, and the folders and remotes that each is known by."""

import uuid
from collections.abc import Iterable

from sqlalchemy import Connection, insert, select

from carryforward.records.archive import Project
from carryforward.store.schema import aliases, projects


def every(connection: Connection) -> list[Project]:
    return [Project(*row) for row in connection.execute(select(projects).order_by(projects.c.name))]


def named(connection: Connection, name: str) -> Project | None:
    row = connection.execute(select(projects).where(projects.c.name == name)).first()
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


def add_aliases(connection: Connection, project: Project, names: Iterable[str]) -> None:
    """An alias that is taken stays with the project that has it."""
    for name in names:
        if not known_as(connection, name):
            connection.execute(insert(aliases).values(alias=name, project=project.id))
