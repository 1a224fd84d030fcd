"""The journal's rows."""

from sqlalchemy import Connection, insert, select

from carryforward.records.archive import Project
from carryforward.records.journal import Change, Journal
from carryforward.store.schema import journal


def append(connection: Connection, project: Project, change: Change) -> None:
    name, body = Journal.row(change)
    connection.execute(insert(journal).values(project=project.id, type=name, body=body))


def read(connection: Connection, project: Project, *only: type[Change]) -> Journal:
    query = select(journal.c.type, journal.c.body).where(journal.c.project == project.id).order_by(journal.c.seq)
    if only:
        query = query.where(journal.c.type.in_([kind.__name__ for kind in only]))
    return Journal((row.type, row.body) for row in connection.execute(query))
