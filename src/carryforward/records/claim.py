"""What rules can tell about a statement from its shape: its key, how it was marked, and what would end it."""

from enum import StrEnum

from msgspec import Struct

from carryforward.records.kinds import Kind


class Scope(StrEnum):
    PROJECT = "project"
    USER = "user"


class Expiry(Struct, frozen=True):
    """What would make an entry stale."""

    on: str
    value: str = ""


class Claim(Struct, kw_only=True, frozen=True, omit_defaults=True):
    first: int  # the sentences of the turn that it covers, inclusive
    last: int
    text: str = ""  # where the claim is less, or more, than those sentences
    kind: Kind | None = None
    key: str | None = None
    value: str = ""
    marked: bool = False  # the person asked for it to be remembered
    standing: bool = False  # its shape alone shows a standing condition
    passing: bool = False  # its shape alone shows an activity or a request, which is not filed
    hearsay: bool = False
    scope: Scope = Scope.PROJECT
    expires_when: tuple[Expiry, ...] = ()
