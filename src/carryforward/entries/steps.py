"""Deliberate changes to a memory, as the journal keeps them: who wrote what, and what became of it."""

from datetime import datetime

from msgspec import Struct

from carryforward.entries.entry import Span
from carryforward.kinds import Authority, Kind, Tier
from carryforward.store.records import Change

# The doors that a write comes through which the rules treat apart. Others (mcp, web, ...) are only shown.
BY_FILE, BY_TENDING = "file", "tend"


class Author(Struct, frozen=True):
    authority: Authority = Authority.PERSON
    name: str = ""  # where several people share a memory
    door: str = "command"
    session: str = ""  # the agent's own id for it

    @property
    def is_person(self) -> bool:
        return self.authority is Authority.PERSON


PERSON = Author()


class _Step(Struct, kw_only=True, frozen=True, omit_defaults=True, tag_field="step", tag=str.lower):
    pass


class Add(_Step, kw_only=True, frozen=True):
    """A new entry."""

    target: str  # its id
    text: str
    kind: Kind
    key: str = ""  # empty: whatever its words say
    value: str = ""
    file: str = ""  # empty: wherever it fits
    replaces: tuple[str, ...] = ()
    source: Span | None = None  # where it was said, if it was
    data: str = ""  # JSON that a program keeps with it


class Amend(_Step, kw_only=True, frozen=True):
    """Each field that is given replaces the entry's own."""

    target: str
    text: str | None = None
    kind: Kind | None = None
    file: str | None = None
    tier: Tier | None = None
    carry_value: float | None = None
    bring_when: tuple[str, ...] | None = None
    do_not_bring_when: tuple[str, ...] | None = None


class Keep(_Step, kw_only=True, frozen=True):
    """Pins an entry in the brief, drops it from there, or with None leaves that to its carry value again."""

    target: str
    keep: bool | None


class Retire(_Step, kw_only=True, frozen=True):
    target: str
    reason: str = ""
    into: str = ""  # the entry that says the same


class Restore(_Step, kw_only=True, frozen=True):
    target: str


class Dismiss(_Step, kw_only=True, frozen=True):
    """Takes a line off the "Do not carry" list, without carrying it."""

    target: str


class Put(_Step, kw_only=True, frozen=True):
    """A file of instructions/ or skills/. With both versions, it still applies after other changes to the file."""

    target: str  # its path
    before: str | None
    after: str | None  # None: deleted


Step = Add | Amend | Keep | Retire | Restore | Dismiss | Put


class Write(Change, kw_only=True, frozen=True):
    """Steps that take effect together, and are undone together."""

    id: str
    steps: tuple[Step, ...]
    door: str = ""
    session: str = ""
    because: str = ""  # the author's own account, which proves nothing
    held: str = ""  # why it waits for review
    saved: datetime | None = None  # when its file was saved


class Settled(Change, kw_only=True, frozen=True):
    """The person's answer to a held write."""

    id: str
    target: str
    approved: bool
    steps: tuple[Step, ...] = ()  # their own version of it


class Undone(Change, kw_only=True, frozen=True):
    """The record with this id no longer counts."""

    id: str
    target: str


class Witnessed(Change, kw_only=True, frozen=True):
    """A transcript shows an agent's tool call at work in the tree, from `time` on."""

    session: str
    ref: str
    ended: datetime
    wrote: str
    removed: str = ""


class LapseDate(Struct, frozen=True):
    """Derived: proposals from before this moment have waited for too many sessions."""

    time: datetime
