"""The steps: the only ways in which an entry changes, whoever acts.

A step's name and fields are part of the stored format.
"""

from datetime import datetime
from enum import IntEnum
from typing import Literal

from msgspec import Struct

from carryforward.claims.claim import Claim, Expiry, Scope
from carryforward.entries.digest import Form, Statement
from carryforward.entries.entry import Author, Guard, Sharing, Span, Wording
from carryforward.entries.history import UNDATED, Moment
from carryforward.kinds import Authority, Kind, Tier

# The doors that are treated apart. Others (command, mcp, web, ...) are only shown.
BY_FILE, BY_TENDING, BY_RULES, BY_MODEL, BY_REPOSITORY = "file", "tend", "rules", "model", "repository"
RULES = Author(Authority.AGENT, door=BY_RULES)
_NO_CLAIM = Claim()
_RANKS = {authority: rank for rank, authority in enumerate(reversed(Authority))}
ACCEPTED_RANK, PERSONS_RANK = _RANKS[Authority.ACCEPTED], _RANKS[Authority.PERSON]


class Quote(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """Words that a model cited and that were found in the transcript, and who the transcript says spoke them."""

    event: str
    session: str
    turn: str  # the person's turn that it belongs to, by which it is found again in a rewritten transcript
    span: Span
    assent: Span | None = None
    authority: Authority
    form: Form
    branch: str = ""
    again: bool = False  # the person had said so before


class _Step(Struct, kw_only=True, frozen=True, omit_defaults=True, tag_field="step", tag=str.lower):
    target: str  # any id of an entry


class _Saying(_Step, kw_only=True, frozen=True):
    key: str = ""  # empty: whatever its words say
    scope: Scope | None = None  # whose the words are, where their author or a model has said
    # From a model:
    quote: Quote | None = None
    importance: int = 0  # 3 to 5
    triggers: tuple[str, ...] = ()
    until: Expiry | None = None
    guard: Guard | None = None  # it only proposes one


class Add(_Saying, kw_only=True, frozen=True):
    """A new entry. Where its key holds that value already, it comes to a `Support`."""

    text: str
    kind: Kind
    value: str = ""
    personal: bool = False  # a model takes it to be about the person
    file: str = ""  # empty: wherever it fits
    replaces: tuple[str, ...] = ()  # short for a `Replace` of each
    source: Span | None = None  # where it was said, if it was
    data: str = ""  # JSON that a program keeps with it


class Support(_Saying, kw_only=True, frozen=True):
    """Another quote."""

    alias: str = ""  # the id of the `Add` that came to this
    rewords: bool = False  # it is what a model's new wording of the entry rests on


class Amend(_Step, kw_only=True, frozen=True):
    """Each field that is given replaces the entry's own."""

    text: str | None = None
    kind: Kind | None = None
    file: str | None = None
    tier: Tier | None = None
    carry_value: float | None = None
    bring_when: tuple[str, ...] | None = None
    do_not_bring_when: tuple[str, ...] | None = None
    guard: Guard | None = None  # an empty one turns it off
    scope: Scope | None = None  # private or project; what is for all projects is added as such
    seen: Wording | None = None  # what the person agreed to share
    withdraws: bool = False  # the laptop that sent this has the entry, so the server keeps no copy


class Merge(_Step, kw_only=True, frozen=True):
    """Two entries make one point. The other one takes over this one's quotes and ids."""

    into: str


class Replace(_Step, kw_only=True, frozen=True):
    by: str
    how: Literal["replaced", "refined", "repeated", "chosen"] = "replaced"


class Retire(_Step, kw_only=True, frozen=True):
    reason: str = ""


class Restore(_Step, kw_only=True, frozen=True):
    beside: bool = False  # it holds beside what it was in conflict with, and does not take its place


class Keep(_Step, kw_only=True, frozen=True):
    """Pins an entry in the brief, drops it from there, or with None leaves that to its carry value again."""

    keep: bool | None


# Two steps are reviewed, logged and undone as the others are, but are about no entry.


class Dismiss(_Step, kw_only=True, frozen=True):
    """Takes a line off the "Do not carry" list, without carrying it; or keeps a hand-over from later sessions."""

    handover: str = ""  # the ref of its work, where the target is a hand-over


class Put(_Step, kw_only=True, frozen=True):
    """The target is a file of instructions/ or skills/. With both versions, it still applies after other changes."""

    before: str | None
    after: str | None  # None: deleted


# Three are only ever worked out, so that no journal and no caller can hold one.


class Contest(_Step, kw_only=True, frozen=True):
    """The entry would replace another, and waits for the person to say which holds."""

    against: str


class Fade(_Step, kw_only=True, frozen=True):
    """Retires an entry that is unused. It has no end date, since it did not stop being true."""

    reason: str


class Rate(_Step, kw_only=True, frozen=True):
    """What the whole history says of an entry today. A field that somebody has set by hand stays as it is."""

    order: tuple[str, ...] | None = None  # the ids of its statements, best first
    text: str | None = None
    kind: Kind | None = None
    authority: Authority | None = None
    stands_alone: bool | None = None
    held_in: tuple[str, ...] | None = None
    key: str | None = None
    lasts: bool | None = None
    doubted_by: str | None = None
    carry_value: float | None = None
    shift: float = 0.0  # of the carry value, in log-odds
    tier: Tier | None = None
    reasons: tuple[str, ...] = ()  # for the carry value, the shift or the tier
    last_used: str | None = None
    expires_when: tuple[Expiry, ...] | None = None
    bring_when: tuple[str, ...] | None = None
    do_not_bring_when: tuple[str, ...] | None = None
    files: tuple[str, ...] | None = None
    guard: Guard | None = None  # that of an entry which this one says more exactly
    sharing: Sharing | None = None
    scope: Scope | None = None
    path: str | None = None
    file: str | None = None


Step = Add | Support | Amend | Merge | Replace | Retire | Restore | Keep | Dismiss | Put
AnyStep = Step | Contest | Fade | Rate


class Actor(IntEnum):
    """Whose wording of an entry beats whose."""

    RULES = 0
    AGENT = 1
    MODEL = 2
    PERSON = 3


DERIVED_DOORS = {BY_RULES: Actor.RULES, BY_REPOSITORY: Actor.RULES, BY_MODEL: Actor.MODEL}


class Signed(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """A step with its author, its event time and the words that it rests on. The fold takes these."""

    step: AnyStep
    author: Author = RULES  # from a distiller, its authority is that of whoever spoke
    time: datetime | None = None
    place: tuple[int, int] = (-1, 0)  # the session's number and the order within it, where times are equal or missing
    ref: str = ""
    statement: Statement | None = None
    aliases: tuple[str, ...] = ()  # other ids that its target had, in case the words with that id are gone
    worth: float = 0.0  # the carry value of words that were written down on purpose
    private: bool | None = None  # as its `Write` has it
    passing: bool = False  # the rules doubt that it outlives its task
    abandoned: bool = False  # it was said on a branch that the main one never got

    @property
    def actor(self) -> Actor:
        return DERIVED_DOORS.get(self.author.door, Actor.PERSON if self.author.authority.has_person else Actor.AGENT)

    @property
    def is_deliberate(self) -> bool:
        return self.author.door not in DERIVED_DOORS

    @property
    def words(self) -> Statement:
        """An `Add` and a `Support` always have some."""
        assert self.statement
        return self.statement

    @property
    def claim(self) -> Claim:
        return (self.statement and self.statement.claim) or _NO_CLAIM

    @property
    def rank(self) -> int:
        """Lower never replaces higher. A guess weighs no more than hearsay."""
        return 0 if self.claim.hedged else _RANKS[(self.statement or self.author).authority]

    @property
    def moment(self) -> Moment:
        return self.time or UNDATED, *self.place

    @property
    def order(self) -> tuple[Moment, str]:
        return self.moment, self.statement.id if self.statement else ""


def other_entry(step: AnyStep) -> str:
    """The second entry that it names, if any."""
    match step:
        case Replace(by=name) | Merge(into=name) | Contest(against=name):
            return name
    return ""


def spelled_out(step: AnyStep) -> list[AnyStep]:
    replaced = step.replaces if isinstance(step, Add) else ()
    return [step, *(Replace(target=name, by=step.target) for name in replaced)]
