"""The files that have been read, so that an unchanged one is not opened again."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, delete, insert, select

from carryforward.records.session import Problem
from carryforward.store.rows import Project
from carryforward.store.schema import sources


def read_before(connection: Connection, project: Project | None) -> dict[tuple[str, str], tuple[str, bool]]:
    """By path and stamp, each file's project and whether it was read without a problem. With None, every project's."""
    query = select(sources).order_by(sources.c.problem == "")
    if project:
        query = query.where(sources.c.project == project.id)
    return {(row.path, row.stamp): (row.project, not row.problem) for row in connection.execute(query)}


class Read(Struct):
    project: str  # its id
    path: str
    stamp: str
    problem: str


def record(connection: Connection, files: Sequence[Read]) -> None:
    """Each path once."""
    known = sources.c.path == bindparam("path"), sources.c.project == bindparam("project")
    connection.execute(delete(sources).where(*known), [{"path": one.path, "project": one.project} for one in files])
    connection.execute(insert(sources), [asdict(one) for one in files])


def troubled(connection: Connection, project: Project) -> list[Problem]:
    """The first problem of each file that had one when it was last read."""
    query = select(sources).where(sources.c.project == project.id, sources.c.problem != "").order_by(sources.c.path)
    return [Problem(row.problem, source=row.path) for row in connection.execute(query)]


def remove(connection: Connection, doomed: Callable[[str], bool]) -> None:
    for path in filter(doomed, set(connection.scalars(select(sources.c.path)))):
        connection.execute(delete(sources).where(sources.c.path == path))
