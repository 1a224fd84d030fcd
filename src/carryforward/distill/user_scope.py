"""What is said of the person follows them to every project. Nothing else leaves the project where it was said."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.distill.model.distiller import CARRY_VALUE
from carryforward.distill.rules.point import Point
from carryforward.entries.digest import Statement
from carryforward.entries.entry import LOG
from carryforward.entries.ledger import RECORDS, Effect, Ledger
from carryforward.entries.steps import BY_RULES, Actor, Add, Signed, Support
from carryforward.store import derived, journal
from carryforward.store.records import Journal
from carryforward.store.rows import Project
from carryforward.text.sentences import clauses
from carryforward.text.terms import terms


def offer(connection: Connection, project: Project, steps: Sequence[Signed], points: Mapping[str, Point]) -> bool:
    """Puts what the project has heard of the person where the others find it. True if that has changed.

    `points` has the rules' point for each of their statements.
    """
    groups: dict[str, list[Signed]] = defaultdict(list)
    for one in steps if not project.excluded else ():
        if isinstance(one.step, Add | Support) and one.statement and one.words.is_personal:
            groups[one.step.target].append(one)
    shared = []
    for first, *others in groups.values():
        point, statements = points.get(first.words.id), [_without_project(one) for one in (first, *others)]
        said = statements[0]
        lasts, worth = (point.lasts, point.carry_value) if point else (True, _worth(first))
        shared.append(
            Point(
                statements=statements,
                text=said.text,
                kind=said.kind,
                authority=said.authority,
                lasts=lasts,
                # Rounded, or every turn's slight reweighing would have all projects derived again.
                carry_value=round(worth * 2) / 2,
                reasons=(f"you said it of yourself in project {project.name}",),
            )
        )
    return derived.put(connection, project, Point, shared)


def _worth(signed: Signed) -> float:
    importance = signed.step.importance if isinstance(signed.step, Add | Support) else 0
    return signed.worth or CARRY_VALUE.get(importance, min(CARRY_VALUE.values()))


def visiting(connection: Connection, project: Project, own: Sequence[Signed]) -> list[Point]:
    """What was said in the other projects. What was written there comes with `effects`."""
    known, visitors = {one.statement.id for one in own if one.statement}, []
    offered = derived.by_project(connection, Point)
    for point in (point for owner, points in offered.items() if owner.id != project.id for point in points):
        if fresh := [one for one in point.statements if one.id not in known and not one.session.startswith(LOG)]:
            known.update(statement.id for statement in fresh)
            visitors.append(replace(point, statements=fresh))
    return visitors


def effects(connection: Connection, project: Project) -> list[Effect]:
    """What the person did in other projects to an entry about themselves."""
    offered = derived.by_project(connection, Point).values()
    shared = {statement.id for points in offered for point in points for statement in point.statements}
    journals: dict[str, Journal] = defaultdict(Journal)
    for kind in RECORDS if shared else ():
        for owner, change in journal.everywhere(connection, kind):
            if owner != project.id:
                journals[owner].add(change)
    found = (one for changes in journals.values() for one in Ledger(changes).effects if one.step.target in shared)
    return [one for one in found if one.authority.has_person or one.write.door == BY_RULES]


def _without_project(signed: Signed) -> Statement:
    """Where the fact is only part of a sentence, the rest is the project's and is cut from the quote."""
    statement, claim, span = signed.words, signed.claim, signed.words.span
    if signed.actor is Actor.MODEL:  # its wording may draw on anything that it read
        statement = replace(statement, text=claim.text or span.quote)
    if claim.text:
        own = set(terms(claim.text))
        clause = max(clauses(span.quote), key=lambda part: len(own.intersection(terms(part))))
        span = replace(span, quote=clause)
    return replace(statement, span=span, terms=tuple(sorted(set(terms(statement.text)))), files=(), branch="")
