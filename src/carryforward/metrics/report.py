"""The figures, and their one definition each."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from carryforward.entries.entry import Span

DEFINITIONS = {
    "recovery": "Tokens, minutes and corrections from a session's first prompt to its first edit that stands (not "
    "reverted, not corrected), plus what you re-explained later. A session in which nothing stood is charged whole.",
    "relitigation": "Settled decisions that were reopened, and rejected paths that were proposed again, per session.",
    "missed": "Things that the memory held, did not bring, and you had to say again, per session.",
    "false": "The share of entries given to a session whose topic came up in none of its prompts, commands or edits.",
    "edits": "Times that you added, pinned, dropped, reworded or archived a line of the brief, per session.",
    "stops": "Tool calls that a guard stopped, per session.",
    "errors": "Errors that an earlier session had mended, and that a command gave again, per session.",
    "bill": "What carrying cost: the tokens that the hooks injected and that models used.",
}
TITLES = {
    "recovery": "Recovery cost",
    "relitigation": "Re-litigation rate",
    "missed": "Missed-carry rate",
    "false": "False-carry rate",
    "edits": "Edit rate",
    "stops": "Stops",
    "errors": "Errors met again",
    "bill": "Context bill",
}
# The others are counted.
ESTIMATES = frozenset({"recovery", "relitigation", "missed", "false", "bill"})
RATES = ("relitigation", "missed", "false", "edits", "stops", "errors")


class Cohort(StrEnum):
    BRIEFED = "briefed"  # a hook gave it something
    CONTROL = "control"  # the draw withheld everything
    UNBRIEFED = "unbriefed"  # it ran without the hooks, or there was nothing to give


class Evidence(Struct, frozen=True):
    """One thing that a figure counts."""

    what: str
    span: Span
    earlier: Span | None = None  # where it had been said before
    entry: str | None = None


class Recovery(Struct, kw_only=True):
    tokens: int
    minutes: float | None  # None where the transcript has no times
    corrections: int
    stood: bool
    evidence: list[Evidence] = []


class SessionFigures(Struct, kw_only=True):
    ref: str
    started: datetime | None
    group: Cohort
    drawn: bool  # it took part in the control's draw, on either side
    recovery: Recovery | None
    restated: list[Evidence]
    relitigation: list[Evidence]
    missed: list[Evidence]
    false: list[Evidence]
    edits: list[Evidence]
    stops: list[Evidence] = []
    errors: list[Evidence] = []
    given: int  # entries
    injected: int  # tokens

    def evidence(self, figure: str) -> list[Evidence]:
        if figure == "recovery":
            return self.recovery.evidence if self.recovery else []
        found: list[Evidence] = getattr(self, figure) if figure in RATES else []
        return found


class Rate(Struct):
    count: int
    of: int
    unit: str  # what `of` counts
    value: float | None
    estimate: bool


class Typical(Struct):
    """Recovery cost in the median session."""

    sessions: int  # in which a file was changed
    tokens: float | None
    minutes: float | None
    corrections: float | None
    estimate: bool = True


class Difference(Struct, kw_only=True):
    """Two groups' means, and the 95% interval of the second less the first."""

    figure: str
    sizes: tuple[int, int]
    means: tuple[float, float]
    low: float
    high: float


class Comparison(Struct):
    groups: tuple[str, str]
    differences: list[Difference]  # none where there are too few sessions
    verdict: str


class Bill(Struct, kw_only=True):
    injected: int  # tokens
    model_input: int
    model_output: int
    model_calls: int
    sessions: int  # that were given anything
    brief_next: int  # what the next session opens with
    sessions_a_month: float | None
    monthly_tokens: int | None = None
    monthly_cost: float | None = None  # in the currency of the price
    estimate: bool = True


class Report(Struct, kw_only=True):
    verdict: str  # whether it helps, in one sentence
    recovery: Typical
    rates: dict[str, Rate]
    bill: Bill
    trend: Comparison
    control: Comparison | None  # None where no session took part in a draw
    sessions: list[SessionFigures]  # oldest first
    definitions: dict[str, str]
