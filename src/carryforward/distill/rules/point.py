"""What weighing makes of a history."""

from msgspec import Struct

from carryforward.entries.digest import Statement
from carryforward.kinds import Authority, Kind


class Point(Struct, kw_only=True):
    """Statements that say the same thing, weighed against the whole history."""

    statements: list[Statement]  # best first
    text: str
    kind: Kind
    authority: Authority
    stands_alone: bool = True
    lasts: bool = True  # it was plainly meant to
    carry_value: float
    reasons: tuple[str, ...] = ()
    held_in: tuple[str, ...] = ()
