"""Turns weighed points into entries, and applies what the person said of them."""

from collections.abc import Sequence
from datetime import datetime

from carryforward.records.digest import Point
from carryforward.records.entry import Entry
from carryforward.records.history import History
from carryforward.records.journal import Archived, Journal, Verdict
from carryforward.records.kinds import Status, Tier

# The confidence from which a point is kept beyond its task.
WORKING = 0.3


def settle(points: Sequence[Point], history: History, journal: Journal, now: datetime) -> list[Entry]:
    entries = [_entry(point, history) for point in points]
    by_statement = {name: entry for entry in entries for name in (entry.id, *entry.aliases)}
    for verdict in journal.of(Verdict):
        if entry := by_statement.get(verdict.target):
            entry.kept = verdict.keep
    for archived in journal.of(Archived):
        if entry := by_statement.get(archived.target):
            entry.status, entry.status_reason = Status.ARCHIVED, "you archived it"
    return entries


def _entry(point: Point, history: History) -> Entry:
    first, *later = sorted(point.statements, key=history.moment)
    loudest = max(point.statements, key=lambda statement: statement.salience)
    spans = [span for statement in point.statements for span in (statement.span, statement.assent) if span]
    return Entry(
        id=first.id,
        aliases=tuple(statement.id for statement in later),
        kind=point.kind,
        text=point.text,
        provenance=tuple(dict.fromkeys(spans)),
        authority=point.authority,
        salience=loudest.salience,
        carry_value=point.carry_value,
        reasons={"salience": loudest.salience_reasons, "carry_value": point.reasons},
        valid_from=first.span.time,
        tier=Tier.WORKING if point.confidence >= WORKING else Tier.SCRATCH,
        stands_alone=point.stands_alone,
        held_in=point.held_in,
    )
