"""What is said of the person follows them to every project. Nothing else leaves the project where it was said."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.entries.digest import Point, Statement
from carryforward.store import derived, journal
from carryforward.store.records import Archived, Journal, Restored
from carryforward.store.rows import Project
from carryforward.text.sentences import clauses
from carryforward.text.terms import terms


def offer(connection: Connection, project: Project, points: Sequence[Point]) -> bool:
    """Puts the project's points about the person where the others find them. True if they have changed."""
    shared = []
    for point in points if not project.excluded else ():
        if personal := [one for one in point.statements if one.is_personal]:
            shared.append(
                Point(
                    statements=[_without_project(one) for one in personal],
                    text=personal[0].text,
                    kind=point.kind,
                    authority=personal[0].authority,
                    # Rounded, or every turn's slight reweighing would have all projects derived again.
                    confidence=round(point.confidence, 1),
                    carry_value=round(point.carry_value * 2) / 2,
                    reasons=(f"you said it of yourself in project {project.name}",),
                )
            )
    return derived.put(connection, project, Point, shared)


def _without_project(statement: Statement) -> Statement:
    """Where the fact is only part of a sentence, the rest is the project's and is cut from the quote."""
    claim, span = statement.claim, statement.span
    if claim and claim.text:
        own = set(terms(claim.text))
        clause = max(clauses(span.quote), key=lambda part: len(own.intersection(terms(part))))
        span = replace(span, quote=clause)
    return replace(statement, span=span, terms=tuple(sorted(set(terms(statement.text)))), files=(), branch="")


def visiting(connection: Connection, project: Project, own: Sequence[Point], changes: Journal) -> list[Point]:
    """The other projects' points. What the person ruled there on any shared point is added to `changes`."""
    known = {statement.id for point in own for statement in point.statements}
    offered = derived.by_project(connection, Point)
    visitors = []
    for point in (point for owner, points in offered.items() if owner.id != project.id for point in points):
        if fresh := [statement for statement in point.statements if statement.id not in known]:
            known.update(statement.id for statement in fresh)
            visitors.append(replace(point, statements=fresh))
    shared = {statement.id for points in offered.values() for point in points for statement in point.statements}
    rulings: list[tuple[str, Archived | Restored]] = []
    if shared:
        rulings = [*journal.everywhere(connection, Archived), *journal.everywhere(connection, Restored)]
    for owner, ruling in rulings:
        if owner != project.id and ruling.target in shared:
            changes.add(ruling)
    return visitors
