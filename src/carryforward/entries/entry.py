"""An entry: one thing worth keeping, with the words that it rests on."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Self

from msgspec import Struct

from carryforward.claims.claim import Expiry, Scope
from carryforward.kinds import Authority, Kind, Status, Tier

_REF = re.compile(r"sessions/(?P<name>[\w.-]+)(?:#L(?P<first>\d{1,12})(?:-L?(?P<last>\d{1,12}))?)?")


class Ref(Struct, frozen=True):
    """Lines of an archived transcript. Line 0 stands for all of it."""

    name: str
    first: int = 0
    last: int = 0

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = _REF.fullmatch(text.strip())
        if not found:
            return None
        first = int(found["first"] or 0)
        return cls(found["name"], first, int(found["last"] or first))

    def __str__(self) -> str:
        lines = f"#L{self.first}" if self.first else ""
        return f"sessions/{self.name}{lines}" + (f"-L{self.last}" if self.last > self.first else "")


def first_line(ref: str) -> int:
    return found.first if (found := Ref.parse(ref)) else 0


def without_lines(ref: str) -> str:
    """The ref of the whole transcript."""
    return ref.partition("#")[0]


def transcript_name(ref: str) -> str:
    return without_lines(ref).removeprefix("sessions/")


class Span(Struct, frozen=True):
    ref: str
    source: str  # the file that was read
    quote: str  # verbatim, after redaction
    time: datetime | None = None
    by: str = ""  # on a team's server, the person whose session or write it is


class Entry(Struct, kw_only=True):
    id: str
    kind: Kind
    text: str
    provenance: tuple[Span, ...]  # best first
    authority: Authority
    salience: float
    carry_value: float
    reasons: dict[str, tuple[str, ...]] = {}  # for "salience" and "carry_value", strongest first
    key: str | None = None
    value: str = ""  # what it gives its key
    status: Status = Status.ACTIVE
    status_reason: str = ""  # why it is not active
    supersedes: tuple[str, ...] = ()
    superseded_by: str | None = None
    conflicts_with: tuple[str, ...] = ()
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    tier: Tier = Tier.WORKING
    tier_reason: str = ""
    said_in: int = 1  # sessions; how often, which promotes it
    last_used: str = ""  # the latest session that said or used it; how lately, which keeps it from fading
    fades_after: int | None = None
    expires_when: tuple[Expiry, ...] = ()
    bring_when: tuple[str, ...] = ()
    do_not_bring_when: tuple[str, ...] = ()
    path: str = ""
    file: str = ""  # in the tree; only what is active and outlives its task has one
    scope: Scope = Scope.PROJECT
    aliases: tuple[str, ...] = ()  # the ids of the other statements that it gathers
    stands_alone: bool = True
    held_in: tuple[str, ...] = ()  # instruction files of the repository that already say it
    kept: bool | None = None  # the person's own word on whether the brief carries it
    owner: str | None = None  # on a team's server, the one person who may see it

    @property
    def ids(self) -> tuple[str, ...]:
        """Every id by which the journal, or a session, may know it."""
        return self.id, *self.aliases

    @property
    def held_a_secret(self) -> bool:
        """With the secret taken out it is of no use, and what is left tells where to look for one."""
        return "[redacted:" in self.text

    @property
    def said(self) -> datetime | None:
        """When its best quote was said."""
        return self.provenance[0].time if self.provenance else self.valid_from


def by_any_id(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {name: entry for entry in entries for name in entry.ids}
