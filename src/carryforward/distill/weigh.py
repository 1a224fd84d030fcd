"""Gathers statements into points and gives each its carry value."""

from carryforward.distill.weights import Weights
from carryforward.records.digest import Point, Statement
from carryforward.records.history import History
from carryforward.records.journal import Journal
from carryforward.text import squash


def weigh(history: History, journal: Journal, weights: Weights) -> list[Point]:
    groups: dict[str, list[Statement]] = {}
    for statement in history.statements:
        groups.setdefault(squash(statement.text), []).append(statement)
    return [
        Point(
            statements=group,
            text=group[0].text,
            kind=group[0].kind,
            authority=group[0].authority,
            confidence=group[0].lasting,
            carry_value=5 * max(group[0].lasting, 0.5 * bool(group[0].claim)),
            reasons=("it is worded as a rule",),
        )
        for group in groups.values()
    ]
