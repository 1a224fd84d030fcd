"""Who is asking. A server opens the store from a seat, and the store's own queries then leave out other people's rows.

So no read has to remember to filter, and an index that is built from a seat never holds what its reader may not see.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, or_, true

from carryforward.records.team import Role
from carryforward.store.schema import entries, journal, transcripts


@dataclass(frozen=True)
class Seat:
    project: str  # its id
    person: str = ""  # empty for consolidation, which reads everybody's sessions
    agent: bool = False  # the person's agent: it sees what they see, and never speaks as them
    role: Role = Role.REVIEW
    receipt: str = ""  # stored with what is written, so that a request that is sent again is known


def take(connection: Connection, seat: Seat | None) -> Connection:
    return connection.execution_options(seat=seat) if seat else connection


def of(connection: Connection) -> Seat | None:
    seat: Seat | None = connection.get_execution_options().get("seat")
    return seat


def personal(connection: Connection) -> Seat | None:
    seat = of(connection)
    return seat if seat and seat.person else None


def within_reach(connection: Connection, project: Column[Any]) -> ColumnElement[bool]:
    seat = of(connection)
    return project == seat.project if seat else true()


def visible_transcripts(connection: Connection) -> ColumnElement[bool]:
    seat = personal(connection)
    return or_(transcripts.c.shared, transcripts.c.owner == seat.person) if seat else true()


def visible_entries(connection: Connection) -> ColumnElement[bool]:
    seat = personal(connection)
    return or_(entries.c.owner.is_(None), entries.c.owner == seat.person) if seat else true()


def visible_records(connection: Connection) -> ColumnElement[bool]:
    seat = personal(connection)
    return or_(journal.c.owner.is_(None), journal.c.owner == seat.person) if seat else true()
