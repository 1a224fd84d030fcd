"""The journal's rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from carryforward.store import access
from carryforward.store.records import C, Change, Journal
from carryforward.store.rows import Project
from carryforward.store.schema import journal

# Each new file asks for tombstones, and building a statement takes longer than running it.
_OF_TYPE = select(journal.c.project, journal.c.body).where(journal.c.type == bindparam("type")).order_by(journal.c.seq)


def append(connection: Connection, project: Project, change: Change, *, private: bool = False) -> None:
    (name, body), caller = Journal.row(change), access.of(connection)
    row = {"project": project.id, "type": name, "body": body, "owner": change.by if private else None}
    connection.execute(insert(journal), row | {"receipt": (caller and caller.receipt) or None})


def has_receipt(connection: Connection, project: Project, receipt: str) -> bool:
    query = select(journal.c.seq).where(journal.c.receipt == receipt, journal.c.project == project.id)
    return connection.scalar(query.limit(1)) is not None


def take_back(connection: Connection, receipt: str) -> None:
    """Only for records whose sender has not yet been told that they were stored."""
    connection.execute(delete(journal).where(journal.c.receipt == receipt))


def read(connection: Connection, project: Project, *only: type[Change]) -> Journal:
    query = select(journal.c.type, journal.c.body).where(journal.c.project == project.id).order_by(journal.c.seq)
    query = query.where(access.visible_records(connection))
    if only:
        query = query.where(journal.c.type.in_([kind.__name__ for kind in only]))
    return Journal((row.type, row.body) for row in connection.execute(query))


def since(connection: Connection, project: Project, seq: int, kinds: Iterable[str]) -> Sequence[Row[Any]]:
    """Later records of these types, oldest first, each with its seq, type, body and owner."""
    query = select(journal).where(journal.c.project == project.id, journal.c.seq > seq, journal.c.type.in_(kinds))
    return connection.execute(query.where(access.visible_records(connection)).order_by(journal.c.seq)).all()


def everywhere(connection: Connection, kind: type[C]) -> list[tuple[str, C]]:
    """The records of one type in all projects, each with its project's id."""
    rows = connection.execute(_OF_TYPE, {"type": kind.__name__})
    return [(row.project, msgspec.json.decode(row.body, type=kind)) for row in rows]


def extent(
    connection: Connection,
    project: Project | None,
    only: Sequence[type[Change]] = (),
    without: Sequence[type[Change]] = (),
) -> tuple[int, int | None]:
    """How many records there are, and the number of the last. With None, in all projects."""
    query = select(func.count(), func.max(journal.c.seq)).where(journal.c.type.not_in([k.__name__ for k in without]))
    query = query.where(journal.c.project == project.id) if project else query
    query = query.where(journal.c.type.in_([kind.__name__ for kind in only])) if only else query
    count, last = connection.execute(query).one()
    return count, last


def rows(connection: Connection, project: Project) -> list[tuple[int, str, str]]:
    """The number, type and body of every record, known to this version or not."""
    query = select(journal.c.seq, journal.c.type, journal.c.body).where(journal.c.project == project.id)
    query = query.where(access.visible_records(connection))
    return [(row.seq, row.type, row.body) for row in connection.execute(query)]


def authors(connection: Connection, project: Project) -> set[str]:
    """The people whose tokens have made a write."""
    query = select(journal.c.body).where(journal.c.project == project.id, journal.c.type == "Write")
    bodies = connection.scalars(query.where(journal.c.body.not_like('%"by":"",%')))
    return {msgspec.json.decode(body, type=Change).by for body in bodies}


def hide(connection: Connection, seq: int, owner: str) -> None:
    connection.execute(update(journal).where(journal.c.seq == seq).values(owner=owner))


def rewrite(connection: Connection, seq: int, body: str | None) -> None:
    """Replaces a record's body, or with None removes the record. Only for what must not be kept."""
    row = journal.c.seq == seq
    connection.execute(update(journal).where(row).values(body=body) if body else delete(journal).where(row))
