"""Deliberate changes as the journal keeps them: who wrote which steps, and what the person said to that."""

from datetime import datetime

from msgspec import Struct, field

from carryforward.entries.steps import Step
from carryforward.store.records import Change


class Write(Change, kw_only=True, frozen=True):
    """Steps that take effect together, and are undone together."""

    id: str
    steps: tuple[Step, ...]
    door: str = ""
    session: str = ""
    because: str = ""  # the author's own account, which proves nothing
    held: str = ""  # why it waits for review
    # Whether teammates could not see its entries when it was made. None in a write from before that was recorded.
    private: bool | None = None
    saved: datetime | None = None  # when its file was saved
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)  # some other ids of each target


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
