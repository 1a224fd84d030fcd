"""Compares two groups of sessions, and draws a conclusion only where the interval allows one."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist, fmean, variance

from carryforward.metrics.report import Cohort, Comparison, Difference, SessionFigures

FEWEST = 8  # sessions in each group
# The first decides the verdict. Misses are not compared: a session that is given nothing has more by definition.
FIGURES: dict[str, Callable[[SessionFigures], float | None]] = {
    "recovery tokens": lambda one: one.recovery.tokens if one.recovery else None,
    "recovery minutes": lambda one: one.recovery.minutes if one.recovery else None,
    "recovery corrections": lambda one: one.recovery.corrections if one.recovery else None,
    "things said again": lambda one: len(one.restated),
    "re-litigations": lambda one: len(one.relitigation),
}


def verdict(sessions: Sequence[SessionFigures]) -> str:
    """Only the control can credit the brief. A trend is told as one."""
    if (drawn := control(sessions)) and drawn.differences:
        return drawn.verdict
    if not any(one.group is Cohort.BRIEFED for one in sessions):
        return "It is too early to say whether carrying helps: no session has been given a brief yet."
    if not (differences := trend(sessions).differences):
        measured = sum(one.recovery is not None for one in sessions)
        return (
            f"It is too early to say whether carrying helps: that takes {2 * FEWEST} sessions that changed a file, "
            f"and you have {measured}."
        )
    if (main := differences[0]).low <= 0 <= main.high:
        return "Nothing shows yet that carrying helps: later sessions catch up about as fast as earlier ones."
    pace = "faster" if main.high < 0 else "more slowly"
    return f"Later sessions catch up {pace} than earlier ones, but only a control can show that carrying is the cause."


def trend(sessions: Sequence[SessionFigures]) -> Comparison:
    measured = [number for number, one in enumerate(sessions) if one.recovery]
    middle = measured[len(measured) // 2] if measured else 0
    result = _compare(("earlier", "later"), sessions[:middle], sessions[middle:], "in later sessions")
    if result.differences:
        result.verdict += " Tasks differ too, so a trend does not show a cause."
    return result


def control(sessions: Sequence[SessionFigures]) -> Comparison | None:
    """Only sessions that chance assigned, each on the side that it drew, whatever it was then given."""
    drawn = [one for one in sessions if one.drawn]
    withheld = [one for one in drawn if one.group is Cohort.CONTROL]
    served = [one for one in drawn if one.group is not Cohort.CONTROL]
    return _compare(("withheld", "briefed"), withheld, served, "with the brief") if drawn else None


def interval(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """Welch's 95% interval for the mean of the second less that of the first."""
    parts = [(variance(group) / len(group), len(group) - 1) for group in (first, second)]
    spread, centre = sum(part for part, _ in parts), fmean(second) - fmean(first)
    if not spread:
        return centre, centre
    freedom = spread**2 / sum(part**2 / degrees for part, degrees in parts)
    margin = _student(freedom) * math.sqrt(spread)
    return centre - margin, centre + margin


def _student(freedom: float) -> float:
    """Student's 97.5th percentile as a series around the normal one, good to 0.1% from 7 degrees of freedom."""
    z = NormalDist().inv_cdf(0.975)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2) + 2.6 / freedom**3


def _compare(
    names: tuple[str, str], first: Sequence[SessionFigures], second: Sequence[SessionFigures], where: str
) -> Comparison:
    sizes = [sum(one.recovery is not None for one in group) for group in (first, second)]
    if min(sizes) < FEWEST:
        verdict = (
            f"Too few sessions to conclude anything: {sizes[0]} {names[0]} and {sizes[1]} {names[1]} changed a file, "
            f"and it takes {FEWEST} of each."
        )
        return Comparison(names, [], verdict)
    differences = []
    for figure, read in FIGURES.items():
        one, two = ([value for session in group if (value := read(session)) is not None] for group in (first, second))
        if min(len(one), len(two)) >= FEWEST:
            low, high = (round(end, 2) for end in interval(one, two))
            means = round(fmean(one), 2), round(fmean(two), 2)
            differences.append(Difference(figure=figure, sizes=(len(one), len(two)), means=means, low=low, high=high))
    main = differences[0]
    if main.low <= 0 <= main.high:
        return Comparison(
            names, differences, f"No clear change in recovery tokens {where}: the interval includes zero."
        )
    return Comparison(names, differences, f"Recovery took {'fewer' if main.high < 0 else 'more'} tokens {where}.")
