"""Tokens and roles, and what passes between a team's server and a laptop."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from carryforward.entries.entry import Entry
from carryforward.store.access import Role
from carryforward.store.rows import Voice

Label = Annotated[str, Meta(min_length=1, max_length=200)]


class Token(Struct, kw_only=True, frozen=True):
    id: str
    person: str
    agent: bool  # it acts for the person, and can neither approve nor speak as them
    role: Role
    projects: tuple[str, ...]  # by name
    created: datetime
    revoked: bool = False

    def project(self, name: str) -> str | None:
        """The one of its projects that has this name, in any case."""
        alike = (one for one in self.projects if one.casefold() == name.casefold())
        return name if name in self.projects else next(alike, None)


class Prefix(Struct, frozen=True, forbid_unknown_fields=True):
    """The start of a transcript, which the server has already."""

    characters: Annotated[int, Meta(ge=1)]
    fingerprint: Label


class Upload(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A transcript. Sending it again, or again with more at its end, is safe."""

    name: Annotated[Label, Meta(description="Its file's name.")]
    text: Annotated[str, Meta(description="In any format that `carry ingest` reads.")]
    shared: Annotated[bool, Meta(description="Whether teammates may read all of it.")] = False
    private: Annotated[bool, Meta(description="Sets aside what was sent of this session. Needs `session`.")] = False
    # From a laptop, which has read the file already. Both sides then give its statements the same ids.
    format: Label | None = None
    session: Annotated[str, Meta(min_length=1, max_length=1000)] | None = None
    started: Annotated[datetime, Meta(tz=True)] | None = None
    voice: Voice = Voice.LOG
    after: Prefix | None = None


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """One record of a journal."""

    type: Label
    body: dict[str, Any]


class Refused(Struct):
    index: int
    reason: str


class Position(Struct, frozen=True, forbid_unknown_fields=True):
    """How far a laptop has followed a project."""

    entries: Annotated[int, Meta(ge=-1, le=2**62)] = -1
    journal: Annotated[int, Meta(ge=0, le=2**62)] = 0


class News(Struct, kw_only=True):
    position: Position
    entries: list[Entry] | None  # all that the token may see; None where they have not changed
    records: list[Record]
    writes: list[str] = []  # with the entries: the ids of all the writes and answers that the token may still see
    busy: bool  # the project waits for a worker


# Goes up when a laptop and a server would misread each other's records.
PROTOCOL_HEADER, PROTOCOL = "Carry-Protocol", "3"
