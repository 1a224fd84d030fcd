"""An entry while the rules are still at work on it."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from carryforward.claims.claim import Claim, Expiry
from carryforward.entries.digest import Point, Statement
from carryforward.entries.history import UNDATED, History, Moment
from carryforward.kinds import Authority, Kind, Status, Tier
from carryforward.text import shorten
from carryforward.text.terms import terms

NO_CLAIM = Claim()
_RANKS = {authority: rank for rank, authority in enumerate(reversed(Authority))}


@dataclass(eq=False, slots=True)
class Said:
    """One statement, placed in time."""

    moment: Moment
    statement: Statement
    point: Point
    claim: Claim

    @property
    def rank(self) -> int:
        """Lower never replaces higher. A guess weighs no more than hearsay."""
        return 0 if self.claim.hedged else _RANKS[self.statement.authority]

    @property
    def order(self) -> tuple[Moment, str]:
        return self.moment, self.statement.id

    @property
    def time(self) -> datetime | None:
        return None if self.moment[0] == UNDATED else self.moment[0]


def placed(statement: Statement, point: Point, claim: Claim, history: History) -> Said:
    if statement.session in history.index:
        return Said(history.moment(statement), statement, point, claim)
    # From another project, or from the journal.
    return Said((statement.span.time or UNDATED, -1, statement.position), statement, point, claim)


@dataclass(eq=False)
class Draft:
    said: list[Said]  # in event order
    claim: Claim = NO_CLAIM
    status: Status = Status.ACTIVE
    reason: str = ""
    began: datetime | None = None  # where it came into force later than it was said
    ended: datetime | None = None
    successor: "Draft | None" = None
    cause: Said | None = None  # the statement that replaced it
    rivals: "list[Draft]" = field(default_factory=list)
    restored: datetime | None = None  # the person's word overrules whatever ended it before then
    tier: Tier = Tier.SCRATCH
    tier_reason: str = ""
    inherited: float = 0.0  # the carry value of what it replaced
    expires_when: list[Expiry] = field(default_factory=list)
    last_used: str = ""
    kept: bool | None = None
    rejects: str = ""  # the value that its statement argued down, where it stands for that rejected path
    in_favour_of: "Draft | None" = None  # the choice that the same statement made

    @property
    def id(self) -> str:
        return self.said[0].statement.id

    @property
    def active(self) -> bool:
        return self.status is Status.ACTIVE

    @property
    def rank(self) -> int:
        return _RANKS[Authority.PERSON] if self.restored else max(said.rank for said in self.said)

    @property
    def confidence(self) -> float:
        return max(said.point.confidence for said in self.said)

    def is_a_teammates(self, said: Said) -> bool:
        """Another person stands behind it. Only on a team's server do spans name anybody."""
        people = {one.statement.span.by for one in self.said if one.statement.authority.has_person}
        return bool(said.statement.span.by and people - {"", said.statement.span.by})

    @property
    def firm(self) -> bool:
        return any(said.claim.marked or said.claim.standing for said in self.said)

    @cached_property
    def best(self) -> Said:
        """The statement that words it. Ask only once no more can join."""

        def merit(said: Said) -> tuple[bool, int, bool, int, float, bool]:
            exact, first = said.claim.value == self.claim.value, said.statement is said.point.statements[0]
            # The person's own words beat what they accepted, if they can be read alone.
            fit = first or (said.statement.stands_alone and not said.statement.errand)
            return exact, min(said.rank, _RANKS[Authority.ACCEPTED]), fit, said.rank, said.point.carry_value, first

        return max(self.said, key=merit)

    @property
    def text(self) -> str:
        point, statement = self.best.point, self.best.statement
        return point.text if statement is point.statements[0] else statement.text

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @property
    def kind(self) -> Kind:
        return Kind.REJECTED if self.rejects else self.best.point.kind

    def end(self, status: Status, reason: str, when: datetime | None) -> bool:
        if self.restored and (when or UNDATED) <= self.restored:
            return False
        self.status, self.reason, self.ended = status, reason, when
        return True

    def give_way(self, successor: "Draft", cause: Said, verb: str = "replaced") -> None:
        if self.end(Status.SUPERSEDED, f'it was {verb} by "{shorten(cause.statement.text, 100)}"', cause.time):
            self.successor, self.cause = successor, cause

    def doubt(self, rival: "Draft") -> None:
        if rival not in self.rivals:
            self.rivals.append(rival)
            rival.rivals.append(self)
