"""What would make each entry stale, and whether it has happened."""

import re
from collections.abc import Sequence
from datetime import datetime

from carryforward.claims import conditions
from carryforward.claims.claim import Expiry, On, Scope
from carryforward.entries.dates import end_of, expired
from carryforward.entries.digest import Statement
from carryforward.entries.draft import Draft
from carryforward.entries.history import UNDATED
from carryforward.entries.use import Work
from carryforward.kinds import Kind, Status
from carryforward.repository.observed import Fate, Seen
from carryforward.text.terms import terms

_PATH = re.compile(r"(?<![\w/.:~-])[\w-]{1,60}(?:/[\w.-]{1,60}){1,8}\.[A-Za-z]\w{0,7}\b")
_FINISHED = re.compile(r"\b(?:done|finished|fixed|complete|ready|lands|landed|merged|resolved|ships|shipped)\b")
_BY_DEFAULT = {Kind.OPEN_LOOP: "a later session finishes it", Kind.VOLATILE: "the situation that it describes is over"}


def stated(statement: Statement) -> list[Expiry]:
    """The ends that follow from its own words."""
    said = statement.span.time
    found = [end] if (end := conditions.ends(statement.text, said.date() if said else None, statement.branch)) else []
    if statement.kind is Kind.FACT and not found and "/" in statement.text:
        # A fact about a file goes with the file. A rule may well be about one that must stay gone.
        found += [Expiry(On.FILE_GONE, path) for path in _PATH.findall(statement.text)[:1]]
    return found


def is_abandoned(statement: Statement, seen: Seen) -> bool:
    """Whether it is a choice that was made for work which the main branch never got."""
    branch, claim = seen.branches.get(statement.branch), statement.claim
    if not branch or branch.fate is not Fate.ABANDONED or (claim and (claim.scope is Scope.USER or claim.marked)):
        return False
    return statement.kind is Kind.DECISION or bool(claim and claim.key and statement.kind is Kind.FACT)


def check(drafts: Sequence[Draft], work: Work, seen: Seen, now: datetime) -> None:
    loops = [draft for draft in drafts if draft.kind is Kind.OPEN_LOOP]
    for draft in drafts:
        for expiry in stated(draft.said[-1].statement):
            loop = _awaited(expiry.value, loops, draft) if expiry.on is On.WORDS else None
            draft.expires_when.append(Expiry(On.ENTRY, loop.id) if loop else expiry)
            if loop:
                happened = (loop.ended or UNDATED) if loop.status in (Status.ARCHIVED, Status.SUPERSEDED) else None
            else:
                happened = _happened(expiry, draft, work, seen, now)
            if happened and draft.active:
                when = None if happened == UNDATED else happened
                draft.end(Status.ARCHIVED, expired(draft.expires_when[-1]), when)
        if draft.claim.key and not draft.claim.many and not draft.claim.negated:
            draft.expires_when.append(Expiry(On.KEY, draft.claim.key))
        if not draft.expires_when:
            draft.expires_when.append(Expiry(On.WORDS, _BY_DEFAULT.get(draft.kind, "you say otherwise")))


def outlived(draft: Draft, expiry: Expiry) -> bool:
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
    if expiry.on in (On.FILE_CHANGED, On.FILE_GONE) and (file := seen.files.get(expiry.value)):
        since_said = file.changed and file.changed > (draft.said[-1].time or now)
        return file.changed if since_said and (expiry.on is On.FILE_CHANGED or not file.exists) else None
    return None


def _awaited(words: str, loops: list[Draft], waiting: Draft) -> Draft | None:
    """The one open loop that "until the billing migration is done" is about."""
    wanted = set(terms(_FINISHED.sub("", words)))
    if not _FINISHED.search(words) or len(wanted) < 2:
        return None
    found = [loop for loop in loops if loop is not waiting and wanted <= loop.terms]
    return found[0] if len(found) == 1 else None
