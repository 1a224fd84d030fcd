"""The change log, which disposable indexes follow."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, insert, select

from carryforward.store.rows import Project
from carryforward.store.schema import changes

ENTRY = "entry"
TRANSCRIPT = "transcript"
_LOG = insert(changes)


def log(connection: Connection, project: Project, subject: str, names: Iterable[str]) -> None:
    if rows := [{"project": project.id, "subject": subject, "name": name} for name in names]:
        connection.execute(_LOG, rows)


def since(connection: Connection, project: Project, seq: int) -> list[tuple[int, str, str]]:
    """Each later change as its number, its subject and the id or name of what was added, changed or removed."""
    query = select(changes.c.seq, changes.c.subject, changes.c.name)
    query = query.where(changes.c.project == project.id, changes.c.seq > seq).order_by(changes.c.seq)
    return [(row.seq, row.subject, row.name) for row in connection.execute(query)]


def latest(connection: Connection, project: Project, subject: str | None = None) -> int:
    query = select(func.max(changes.c.seq)).where(changes.c.project == project.id)
    return connection.scalar(query.where(changes.c.subject == subject) if subject else query) or 0
