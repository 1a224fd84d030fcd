"""Says of each step whether it is in force, waits for the person, or is refused.

What is injected as an order needs a person behind it, and no guess overrules what they did.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct

from carryforward.claims import wording
from carryforward.claims.claim import covers, related
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Entry
from carryforward.entries.history import UNDATED
from carryforward.entries.steps import (
    BY_TENDING,
    Actor,
    Add,
    Amend,
    AnyStep,
    Dismiss,
    Fade,
    Merge,
    Put,
    Rate,
    Replace,
    Retire,
    Signed,
    Step,
    Support,
    other_entry,
    spelled_out,
)
from carryforward.kinds import Authority, Status, Tier
from carryforward.text import MARK, likeness

TO_THE_BRIEF = "only you can put a line in the brief"


class Standing(Enum):
    IN_FORCE = auto()
    WAITING = auto()
    REFUSED = auto()


class Verdict(Struct, frozen=True):
    outcome: Standing
    reason: str = ""


IN_FORCE = Verdict(Standing.IN_FORCE)


def judge(drafts: Drafts, signed: Signed) -> Verdict:
    """Every entry that the step names is among the drafts, unless the step adds it."""
    step = signed.step
    if isinstance(step, Rate):
        return IN_FORCE
    if reason := _pointless(drafts, signed):
        return _refused(reason)
    if isinstance(step, Add):
        return IN_FORCE
    entry, other = drafts[step.target], drafts.get(other_entry(step))
    if signed.actor is Actor.RULES and entry.is_beside and other and other.is_beside:
        return _refused("you kept both")
    if _is_on_its_key(signed, entry) and entry.status is Status.ACTIVE and other:
        return _taking_a_key(signed, entry, other)
    if signed.actor is Actor.PERSON:
        return IN_FORCE
    if isinstance(step, Merge) and other and _would_lose(entry, other):
        return _refused("each has an edit or a key of its own")
    if signed.actor is Actor.AGENT:
        # Tending unites two entries that say the same, which takes nothing from the person.
        is_tidying = signed.author.door == BY_TENDING and other is not None and other.is_backed
        is_evidence = isinstance(step, Support)
        reason = "" if is_tidying or is_evidence else _beyond_an_agent(step, drafts.get)
        return Verdict(Standing.WAITING, reason) if reason else IN_FORCE
    if isinstance(step, Replace | Retire) and entry.restored and (signed.time or UNDATED) <= entry.restored:
        return _refused("you restored it later")
    if signed.actor is Actor.MODEL:
        # Either entry of a merge gets the other's quotes.
        changed = [entry, other] if isinstance(step, Merge) and other else [entry]
        return next((found for one in changed if (found := _from_a_model(signed, one)) != IN_FORCE), IN_FORCE)
    if isinstance(step, Replace) and other and other.rank < entry.rank:
        return Verdict(Standing.WAITING, "it has higher authority")
    return IN_FORCE


def why_held(steps: Sequence[Step], entries: Mapping[str, Entry]) -> str:
    """Why an agent's write must wait. It is asked as the write is made, so that its author is told."""
    reasons = (_beyond_an_agent(part, entries.get) for step in steps for part in spelled_out(step))
    return next(filter(None, reasons), "")


def _beyond_an_agent(step: AnyStep, named: Callable[[str], Entry | None]) -> str:
    if isinstance(step, Put):
        return f"every session is given what {step.target.partition('/')[0]}/ holds"
    if isinstance(step, Dismiss) and step.handover:
        return "only you can keep a hand-over from the next session"
    if isinstance(step, Amend) and step.guard is not None:
        return "only you can turn a guard on or off"
    if isinstance(step, Amend) and step.scope:
        return "only you can say whose an entry is"
    changed = (step.target, step.into) if isinstance(step, Merge) else (step.target,)
    if any(entry.is_backed for entry in map(named, changed) if entry):
        return "it changes what you said or approved"
    if isinstance(step, Amend) and (step.tier is Tier.LONG_TERM or step.carry_value is not None):
        return "it raises the standing of an agent's note"
    return "" if isinstance(step, Add | Amend | Merge | Replace | Retire) else TO_THE_BRIEF


def _pointless(drafts: Drafts, signed: Signed) -> str:
    step, said = signed.step, signed.statement
    if isinstance(step, Add | Support) and (not said or MARK in said.text or MARK in said.span.quote):
        return "its words are missing, or were forgotten"
    if isinstance(step, Add):
        return "its id is in use" if step.target in drafts or signed.words.id in drafts else ""
    entry, other = drafts[step.target], drafts.get(other_entry(step))
    if other is entry:
        return "the two are one entry already"
    if isinstance(step, Replace | Retire | Merge | Fade) and not entry.is_open:
        return "it had ended already"
    if other and other.status is not Status.ACTIVE and signed.actor is not Actor.RULES:
        return "" if _is_on_its_key(signed, entry) else "the other entry was not in force"
    return ""


def _from_a_model(signed: Signed, entry: Draft) -> Verdict:
    """The transcript says whose words a model rests on, and the step can do no more than they could."""
    step, speaker = signed.step, signed.author.authority
    if speaker is Authority.HEARSAY and entry.authority is not Authority.HEARSAY:
        return _refused("it rests on pasted or second-hand words")
    if entry.is_backed and not speaker.has_person:
        # The agent's account of its work is enough to end a state of that work, but never a rule or an edit.
        is_its_work = entry.kind.is_meant_to_end or not (entry.kind.is_obeyed or entry.is_edited or entry.is_marked)
        if isinstance(step, Replace) and not is_its_work:
            return Verdict(Standing.WAITING, "only the agent has said otherwise")
        if not (isinstance(step, Replace | Retire) and is_its_work):
            return _refused("it rests on the agent's words, and the entry on yours")
    if isinstance(step, Amend) and (entry.worded_by is Actor.PERSON or not entry.is_open):
        return _refused("you wrote it" if entry.is_open else "it had ended already")
    if isinstance(step, Amend | Replace | Retire) and signed.moment < entry.latest.moment:
        return _refused("the entry was said again later")
    return IN_FORCE


def _would_lose(one: Draft, other: Draft) -> bool:
    differ = one.by_hand or other.by_hand or not likeness.identical(one.text, other.text)
    return (one.takes_key and other.takes_key) or bool(one.is_edited and other.is_edited and differ)


def _is_on_its_key(signed: Signed, entry: Draft) -> bool:
    return isinstance(signed.step, Replace) and entry.takes_key and entry.claim.key == signed.claim.key


def _taking_a_key(signed: Signed, held: Draft, new: Draft) -> Verdict:
    if held.restored and (signed.time or UNDATED) <= held.restored and not signed.is_deliberate:
        return Verdict(Standing.WAITING, "you restored it later")
    if not (doubt := _doubt(signed, held)):
        return IN_FORCE
    is_worth_asking = signed.words.authority.has_person or not new.may_be_passing
    return Verdict(Standing.WAITING if is_worth_asking else Standing.REFUSED, doubt)


def _doubt(signed: Signed, held: Draft) -> str:
    claim = signed.claim
    is_more_exact = covers(claim.value, held.claim.value)
    if held.is_a_teammates(signed) and not (is_more_exact and claim.negated == held.claim.negated):
        return "a teammate stands behind it"
    if signed.rank != held.rank:
        return "it has higher authority" if signed.rank < held.rank else ""
    is_named = any(related(old, held.claim.value) for old in claim.replaces)
    if (claim.negated and not claim.tentative) or is_named or is_more_exact:
        return ""
    if held.may_be_passing and not held.is_firm:
        return ""
    if claim.tentative and not claim.marked:
        return "both may hold"
    is_meant = claim.marked or claim.standing or wording.says(wording.CHANGE, signed.words.text)
    return "the other value was only mentioned in passing" if held.is_firm and not is_meant else ""


def _refused(reason: str) -> Verdict:
    return Verdict(Standing.REFUSED, reason)
