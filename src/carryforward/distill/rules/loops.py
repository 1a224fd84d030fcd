"""An open loop closes when a later session finishes it."""

import math
from collections.abc import Iterator

from carryforward.claims import wording
from carryforward.entries.digest import Turn
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.steps import Retire, Signed
from carryforward.entries.use import Work
from carryforward.kinds import Kind, Status
from carryforward.text import sentences
from carryforward.text.phrases import Phrases
from carryforward.text.terms import terms

_DONE = Phrases("""
    done, finished, implemented, added, fixed, resolved, completed, complete, merged, shipped, landed, removed, wrote,
    written, migrated, created, updated, in place, now works, now has, now supports, 完成, 完了, 已修, 実装しました""")
_NOT_DONE = Phrases("""
    not yet, havent, hasnt, didnt, isnt, not done, not implemented, couldnt, unable, still need*, still open, remains,
    remaining, later, deferred, todo, will be, should be, needs to be, once, when, until, if""")
# These say that it is open, not what is.
_DEFERRING = frozenset(
    terms("later todo defer deferred skip follow-up separate pr next future session leave remember time come back add")
)
_SHARE = 0.6  # of the loop's own terms, in one turn
_LEAST_TERMS = 2
_OPENING = 2  # sentences; a report goes on to other things


def closed(drafts: Drafts, work: Work) -> Iterator[Signed]:
    for draft in drafts:
        is_open = draft.status is Status.ACTIVE and draft.kind is Kind.OPEN_LOOP
        if is_open and (turn := _finishing(draft, work)):
            step = Retire(target=draft.name, reason=f"it was finished in {turn.span.ref}")
            yield Signed(step=step, time=turn.span.time, ref=turn.span.ref)


def _finishing(draft: Draft, work: Work) -> Turn | None:
    about = work.rare(set(terms(draft.text)) - _DEFERRING)
    needed = max(_LEAST_TERMS, math.ceil(_SHARE * len(about)))
    # Asking for the work at last says the same thing again, but does not put it off again.
    put_off = [said for said in draft.statements if said.words.kind is Kind.OPEN_LOOP] or draft.statements[:1]
    later = work.after(put_off[-1], work.sharing(about, needed))
    return next((turn for turn in later if _finishes(turn, set(about), needed)), None)


def _finishes(turn: Turn, about: set[str], needed: int) -> bool:
    # The agent's word counts only with an edit behind it, and asking for a thing does not make it exist.
    if turn.changed and _reports_done(turn.outcome):
        return True
    words = turn.span.quote
    return _reports_done(words) and not wording.is_question(words) and len(about.intersection(terms(words))) >= needed


def _reports_done(text: str) -> bool:
    first = " ".join(sentence.text for sentence in sentences.split(text)[:_OPENING])
    return wording.says(_DONE, first) and not wording.says(_NOT_DONE, first)
