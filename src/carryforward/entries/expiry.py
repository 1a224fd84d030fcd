"""What would make each entry stale, and whether it has happened."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec.structs import replace

from carryforward.claims import conditions, mentions, wording
from carryforward.claims.claim import Expiry, On, Scope
from carryforward.entries.dates import end_of, expired
from carryforward.entries.digest import Plain, Statement
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Author
from carryforward.entries.history import UNDATED
from carryforward.entries.steps import BY_REPOSITORY, RULES, Actor, Rate, Retire, Signed
from carryforward.entries.use import Work
from carryforward.kinds import Authority, Kind, Status
from carryforward.repository.observed import Fate, FileState, Seen
from carryforward.text import file_stem, likeness
from carryforward.text.phrases import Phrases
from carryforward.text.terms import term_set

_REPOSITORY = Author(Authority.HEARSAY, door=BY_REPOSITORY)
_OF_NAMES = (On.SYMBOL_GONE, On.DEPENDENCY_GONE)
_IN_THE_REPOSITORY = (On.BRANCH, On.FILE_CHANGED, On.FILE_GONE, *_OF_NAMES)
_AN_EXPERIMENT = re.compile(r"(?:^|[/_-])(?:exp|experiment\w*|spike|try|trial|poc|proto\w*)(?:$|[/_-])", re.IGNORECASE)
_OF_WORKING = Phrases("commit*, push*, merg*, deploy*, test*, lint*, review*, ask")
_FINISHED = re.compile(r"\b(?:done|finished|fixed|complete|ready|lands|landed|merged|resolved|ships|shipped)\b")
_BY_DEFAULT = {Kind.OPEN_LOOP: "a later session finishes it", Kind.VOLATILE: "the situation that it describes is over"}


def stated(statement: Statement) -> list[Expiry]:
    """The ends that follow from its own words."""
    said = statement.span.time
    end = statement.claim.until if statement.claim else None
    if not end or end.on is On.WORDS:
        end = conditions.ends(statement.text, said.date() if said else None, statement.branch) or end
    return [end] if end else []


def named(statement: Statement) -> tuple[Expiry, ...]:
    """What it may rely on in the repository. Each counts only if the repository has, or had, such a thing."""
    if statement.kind is Kind.REJECTED or statement.is_personal:
        return ()
    return mentions.relied_on(statement.text, is_work=statement.kind is Kind.OPEN_LOOP)


def _state(expiry: Expiry, seen: Seen) -> FileState | None:
    return (seen.names if expiry.on in _OF_NAMES else seen.files).get(expiry.value)


def _ends(draft: Draft, seen: Seen) -> list[Expiry]:
    said = replace(draft.latest.words, text=draft.text) if seen.files or seen.names else None
    # Whoever pins, guards or restores a line has seen what it names.
    relied_on = named(said) if said and not (draft.kept or draft.guard or draft.restored) else ()
    real = (end for end in relied_on if (state := _state(end, seen)) and (state.exists or state.changed))
    own = stated(draft.latest.words)
    # A model's paraphrase can read like an end that nobody set.
    if own and draft.latest.actor is Actor.MODEL and not any(_sets_an_end(one.words) for one in draft.statements):
        own = []
    return list(dict.fromkeys([*own, *real]))


def _sets_an_end(statement: Statement) -> bool:
    return bool((statement.claim and statement.claim.until) or conditions.ends(statement.span.quote, None))


def _is_abandoned(statement: Statement, seen: Seen) -> bool:
    """Whether it is a choice that was made for work which the main branch never got."""
    branch, claim = seen.branches.get(statement.branch), statement.claim
    if not branch or branch.fate is not Fate.ABANDONED or (claim and (claim.scope is Scope.USER or claim.marked)):
        return False
    if statement.kind is Kind.CONSTRAINT:
        # How the person likes to work outlives any branch. A rule on what the branch was for does not.
        subject = term_set(" ".join([statement.branch.rpartition("/")[2], *map(file_stem, statement.files)]))
        # An experiment tries out a design. A ban, or a way of working, is no part of that.
        is_no_design = likeness.denies(statement.text) or wording.says(_OF_WORKING, statement.text)
        is_for_good = statement.plain in (Plain.ALWAYS, Plain.STANDING) and is_no_design and not (claim and claim.key)
        is_tried_out = bool(_AN_EXPERIMENT.search(statement.branch)) and not is_for_good
        return is_tried_out or not subject.isdisjoint(statement.terms)
    return statement.kind is Kind.DECISION or bool(claim and claim.key and statement.kind is Kind.FACT)


def on_branches(steps: Iterable[Signed], seen: Seen) -> Iterator[Signed]:
    """Before the fold, so that an abandoned choice never takes its key and the main branch's choice holds."""
    for one in steps:
        is_lost = seen.branches and one.statement and _is_abandoned(one.statement, seen)
        yield replace(one, abandoned=True) if is_lost else one


def abandoned(drafts: Drafts, seen: Seen) -> Iterator[Signed]:
    for draft in drafts:
        if draft.is_open and not draft.guard and all(one.abandoned for one in draft.statements):
            branch = draft.latest.words.branch
            step = Retire(target=draft.name, reason=f"it was decided on branch {branch}, which was abandoned")
            yield Signed(step=step, author=_REPOSITORY, time=seen.branches[branch].ended)


def check(drafts: Drafts, work: Work, seen: Seen, now: datetime) -> Iterator[Signed]:
    loops = [(draft.name, term_set(draft.text)) for draft in drafts if draft.kind is Kind.OPEN_LOOP]
    for draft in drafts:
        ends = []
        for expiry in _ends(draft, seen):
            if loop := drafts.get(_awaited(expiry.value, loops, draft) if expiry.on is On.WORDS else None):
                end, happened = Expiry(On.ENTRY, loop.id), None if loop.is_open else loop.valid_to or UNDATED
            else:
                end, happened = expiry, _happened(expiry, draft, work, seen, now)
            if not _outlived(draft, end):
                ends.append(end)
            if happened and draft.status is Status.ACTIVE:
                author = _REPOSITORY if end.on in _IN_THE_REPOSITORY else RULES
                when = None if happened == UNDATED else happened
                yield Signed(step=Retire(target=draft.name, reason=expired(end)), author=author, time=when)
        if draft.claim.key and not draft.claim.many and not draft.claim.negated:
            ends.append(Expiry(On.KEY, draft.claim.key))
        by_default = Expiry(On.WORDS, _BY_DEFAULT.get(draft.kind, "you say otherwise"))
        yield Signed(step=Rate(target=draft.name, expires_when=tuple(ends or [by_default])))


def _outlived(draft: Draft, expiry: Expiry) -> bool:
    """The person restored it after this date, which therefore no longer binds."""
    return expiry.on is On.DATE and draft.restored is not None and end_of(expiry) <= draft.restored


def _happened(expiry: Expiry, draft: Draft, work: Work, seen: Seen, now: datetime) -> datetime | None:
    if expiry.on is On.DATE:
        return end if (end := end_of(expiry)) <= now else None
    if expiry.on is On.SESSIONS:
        last = work.said_by(draft) + int(expiry.value)
        return (work.sessions[last - 1].started or UNDATED) if 0 < last <= len(work.sessions) else None
    if expiry.on is On.BRANCH and (branch := seen.branches.get(expiry.value)):
        return branch.ended
    if expiry.on in (On.FILE_CHANGED, On.FILE_GONE, *_OF_NAMES) and (file := _state(expiry, seen)):
        since_said = file.changed and file.changed > (draft.latest.time or now)
        return file.changed if since_said and (expiry.on is On.FILE_CHANGED or not file.exists) else None
    return None


def _awaited(words: str, loops: list[tuple[str, set[str]]], waiting: Draft) -> str | None:
    """The one open loop that "until the billing migration is done" is about."""
    wanted = term_set(_FINISHED.sub("", words))
    if not _FINISHED.search(words) or len(wanted) < 2:
        return None
    found = [name for name, topic in loops if name != waiting.name and wanted <= topic]
    return found[0] if len(found) == 1 else None
