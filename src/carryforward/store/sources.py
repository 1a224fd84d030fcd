"""The files that have been read, so that an unchanged one is not opened again."""

from sqlalchemy import Connection, delete, insert, select

from carryforward.records.archive import Project
from carryforward.records.session import Problem
from carryforward.store.schema import sources


def read_before(connection: Connection, project: Project | None) -> dict[tuple[str, str], tuple[str, bool]]:
    """By path and stamp, each file's project and whether it was read without a problem. With None, every project's."""
    query = select(sources).order_by(sources.c.problem == "")
    if project:
        query = query.where(sources.c.project == project.id)
    return {(row.path, row.stamp): (row.project, not row.problem) for row in connection.execute(query)}


def record(connection: Connection, project: Project, path: str, stamp: str, problem: str) -> None:
    connection.execute(delete(sources).where(sources.c.path == path, sources.c.project == project.id))
    connection.execute(insert(sources), {"path": path, "project": project.id, "stamp": stamp, "problem": problem})


def troubled(connection: Connection, project: Project) -> list[Problem]:
    """The first problem of each file that had one when it was last read."""
    query = select(sources).where(sources.c.project == project.id, sources.c.problem != "").order_by(sources.c.path)
    return [Problem(row.problem, source=row.path) for row in connection.execute(query)]
