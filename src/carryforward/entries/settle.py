"""Turns weighed points into entries: keys, supersession, expiry, promotion, fading and the person's own word."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from msgspec.structs import replace

from carryforward.claims import parsing
from carryforward.claims.claim import Claim, Scope
from carryforward.distill.rules import consequences, loops, reversals
from carryforward.entries import expiry, fading, keys, promotion
from carryforward.entries.digest import Form, Point, Statement
from carryforward.entries.draft import NO_CLAIM, Draft, Said, placed
from carryforward.entries.entry import Entry
from carryforward.entries.finish import entries_of
from carryforward.entries.history import History
from carryforward.entries.keys import Ruling
from carryforward.entries.promotion import WORKING
from carryforward.entries.use import Work
from carryforward.kinds import ARCHIVED_BY_HAND, Authority, Status
from carryforward.repository.observed import Observed, Seen
from carryforward.store.records import Archived, Journal, Opened, Restored, Verdict
from carryforward.text import MARK


def settle(points: Sequence[Point], history: History, journal: Journal, now: datetime) -> list[Entry]:
    seen, work = Seen.of(journal.of(Observed)), Work(history)
    everyones: list[Ruling] = [*journal.of(Archived), *journal.of(Restored)]
    # An agent may archive what no person stands behind, and nothing more.
    agents = {one.id for point in points if not point.authority.has_person for one in point.statements}
    allowed = (r for r in everyones if r.author is Authority.PERSON or (isinstance(r, Archived) and r.target in agents))
    rulings = sorted(allowed, key=lambda ruling: ruling.time)
    drafts = _drafts(points, history, seen, rulings)
    by_statement = {said.statement.id: draft for draft in drafts for said in draft.said}
    _hear(by_statement, rulings, journal.of(Verdict))
    consequences.retire_echoes(drafts)
    consequences.retire_clashes(drafts)
    reversals.follow_model(drafts, by_statement)
    reversals.find(drafts)
    for draft in drafts:
        loops.close(draft, work)
    expiry.check(drafts, work, seen, now)
    opened = {by_statement[o.target]: o.time for o in journal.of(Opened) if o.target in by_statement}
    _age(drafts, work, opened)
    return entries_of(drafts)


def _drafts(points: Sequence[Point], history: History, seen: Seen, rulings: Sequence[Ruling]) -> list[Draft]:
    """A point whose key went from A to B and back becomes one draft for each time that A held."""
    drafts: list[Draft] = []
    keyed: list[Said] = []
    riders: list[tuple[Said, Said]] = []
    for point in points:
        said = [placed(one, point, _claim(one, point), history) for one in point.statements if _is_filed(one)]
        if not said or MARK in point.text:
            continue
        said.sort(key=lambda one: one.order)
        lasting = [one for one in said if not expiry.is_abandoned(one.statement, seen)]
        with_key = [one for one in lasting if one.claim.key]
        keyed += with_key
        if with_key:
            # The others say the same in words that fit no key. They never decide what the key holds.
            earlier = with_key[0]
            for one in lasting:
                earlier = one if one.claim.key else earlier
                riders += [(one, earlier)] * (one is not earlier)
            continue
        drafts.append(Draft(said, said[0].claim))
        if not lasting:
            branch = said[-1].statement.branch
            reason = f"it was decided on branch {branch}, which was abandoned"
            drafts[-1].end(Status.ARCHIVED, reason, seen.branches[branch].ended)
    hosts = {rider.statement.id: host.statement.id for rider, host in riders}
    folded = keys.fold(keyed, [replace(one, target=hosts.get(one.target, one.target)) for one in rulings])
    home = {said: draft for draft in folded for said in draft.said}
    for rider, host in riders:
        home[host].said.append(rider)
    for draft in folded:
        draft.said.sort(key=lambda one: one.order)
    _take_model_keys(drafts, {draft.claim.key for draft in folded})
    return drafts + folded


def _is_filed(statement: Statement) -> bool:
    """A request to forget is acted on, and what is left of an erased sentence says nothing."""
    return not (statement.claim and statement.claim.forget) and MARK not in statement.span.quote


def _claim(statement: Statement, point: Point) -> Claim:
    if statement.claim:
        return statement.claim
    if statement.form is Form.SAID or point.confidence < WORKING:
        return NO_CLAIM
    found = parsing.of_text(statement.text)
    # "I" in anybody else's words is not the person.
    return replace(found, standing=False) if found and found.scope is Scope.PROJECT else NO_CLAIM


def _take_model_keys(drafts: Sequence[Draft], taken: set[str | None]) -> None:
    """A model's key comes without a value, so it gathers entries, and only `replaced_by` retires one."""
    for draft in drafts:
        if (key := draft.best.point.key) and key not in taken:
            draft.claim = replace(draft.claim, key=key, many=True)


def _hear(by_statement: dict[str, Draft], rulings: Sequence[Ruling], verdicts: Sequence[Verdict]) -> None:
    for verdict in verdicts:
        if verdict.author is Authority.PERSON and (draft := by_statement.get(verdict.target)):
            draft.kept = verdict.keep
    last: dict[Draft, Ruling] = {by_statement[r.target]: r for r in rulings if r.target in by_statement}
    for draft, ruling in last.items():
        if isinstance(ruling, Restored):
            if not draft.restored:  # else its key has dealt with it
                draft.restored, draft.status, draft.reason, draft.ended = ruling.time, Status.ACTIVE, "", None
        elif not any(said.statement.authority.has_person and said.moment[0] > ruling.time for said in draft.said):
            draft.restored = None
            if draft.active:
                draft.end(Status.ARCHIVED, ARCHIVED_BY_HAND, ruling.time)


def _age(drafts: Sequence[Draft], work: Work, opened: dict[Draft, datetime]) -> None:
    latest: dict[Draft, int] = defaultdict(int)
    for draft in drafts:
        uses = list(islice(work.uses(draft), promotion.USES))
        promotion.promote(draft, len(uses))
        touched = [work.begun_by(time) for time in (opened.get(draft), draft.restored) if time]
        latest[draft] = max(work.said_by(draft), *uses, *touched, 0)
        draft.last_used = work.sessions[latest[draft] - 1].name if latest[draft] else ""
    promotion.inherit(drafts)
    for draft in drafts:
        fading.fade(draft, idle=len(work.sessions) - latest[draft])
