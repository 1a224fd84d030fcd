"""Who is asking. A server opens the store for a caller, and the store's own queries then leave out other people's rows.

So no read has to remember to filter, and an index that is built for a caller never holds what its reader may not see.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, or_, true

from carryforward.errors import CarryError
from carryforward.store.schema import entries, journal, transcripts


class Role(StrEnum):
    """Each may do all that the ones before it may."""

    READ = "read"
    WRITE = "write"
    REVIEW = "review"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class ForbiddenError(CarryError):
    """The token is good, but does not allow this."""


@dataclass(frozen=True)
class Access:
    project: str  # its id
    person: str = ""  # empty for consolidation, which reads everybody's sessions
    agent: bool = False  # the person's agent: it sees what they see, and never speaks as them
    role: Role = Role.REVIEW
    receipt: str = ""  # stored with what is written, so that a request that is sent again is known


def take(connection: Connection, caller: Access | None) -> Connection:
    return connection.execution_options(caller=caller) if caller else connection


def of(connection: Connection) -> Access | None:
    caller: Access | None = connection.get_execution_options().get("caller")
    return caller


def personal(connection: Connection) -> Access | None:
    caller = of(connection)
    return caller if caller and caller.person else None


def within_reach(connection: Connection, project: Column[Any]) -> ColumnElement[bool]:
    caller = of(connection)
    return project == caller.project if caller else true()


def visible_transcripts(connection: Connection) -> ColumnElement[bool]:
    caller = personal(connection)
    return or_(transcripts.c.shared, transcripts.c.owner == caller.person) if caller else true()


def visible_entries(connection: Connection) -> ColumnElement[bool]:
    caller = personal(connection)
    return or_(entries.c.owner.is_(None), entries.c.owner == caller.person) if caller else true()


def visible_records(connection: Connection) -> ColumnElement[bool]:
    caller = personal(connection)
    return or_(journal.c.owner.is_(None), journal.c.owner == caller.person) if caller else true()
