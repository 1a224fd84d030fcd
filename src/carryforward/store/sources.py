"""The files that have been read, so that an unchanged one is not opened again."""

from sqlalchemy import Connection, delete, insert, select

from carryforward.records.archive import Project
from carryforward.records.session import Problem
from carryforward.store.schema import sources


def settled(connection: Connection, project: Project | None) -> set[tuple[str, str]]:
    """The path and stamp of each file that was read without a problem, into this project or, with None, into any."""
    query = select(sources.c.path, sources.c.stamp).where(sources.c.problem == "")
    if project:
        query = query.where(sources.c.project == project.id)
    return {(row.path, row.stamp) for row in connection.execute(query)}


def record(connection: Connection, project: Project, path: str, stamp: str, problem: str) -> None:
    connection.execute(delete(sources).where(sources.c.path == path, sources.c.project == project.id))
    connection.execute(insert(sources).values(path=path, project=project.id, stamp=stamp, problem=problem))


def troubled(connection: Connection, project: Project) -> list[Problem]:
    """The first problem of each file that had one when it was last read."""
    query = select(sources).where(sources.c.project == project.id, sources.c.problem != "").order_by(sources.c.path)
    return [Problem(row.problem, source=row.path) for row in connection.execute(query)]
