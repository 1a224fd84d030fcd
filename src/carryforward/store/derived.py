"""What one project's consolidation leaves for reads and for other projects: a list of records under a name."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
from sqlalchemy import Connection, delete, insert, select

from carryforward.store import access
from carryforward.store.rows import Project
from carryforward.store.schema import derived, projects

R = TypeVar("R")


def put(connection: Connection, project: Project, kind: type[R], records: Sequence[R]) -> bool:
    """Whether that changed anything."""
    row = (derived.c.project == project.id) & (derived.c.name == kind.__name__)
    body = msgspec.json.encode(records).decode()
    if body == (connection.scalar(select(derived.c.body).where(row)) or "[]"):
        return False
    connection.execute(delete(derived).where(row))
    connection.execute(insert(derived).values(project=project.id, name=kind.__name__, body=body))
    return True


def of(connection: Connection, project: Project, kind: type[R]) -> list[R]:
    row = (derived.c.project == project.id) & (derived.c.name == kind.__name__)
    body = connection.scalar(select(derived.c.body).where(row))
    return msgspec.json.decode(body or "[]", type=list[kind])  # type: ignore[valid-type]


def by_project(connection: Connection, kind: type[R]) -> dict[Project, list[R]]:
    query = select(projects, derived.c.body).join(derived).where(derived.c.name == kind.__name__)
    decoder = msgspec.json.Decoder(list[kind])  # type: ignore[valid-type]
    rows = connection.execute(query.where(access.within_reach(connection, projects.c.id)).order_by(projects.c.name))
    return {Project(row.id, row.name, row.excluded): decoder.decode(row.body) for row in rows}


def clear(connection: Connection, project: Project) -> None:
    connection.execute(delete(derived).where(derived.c.project == project.id))
