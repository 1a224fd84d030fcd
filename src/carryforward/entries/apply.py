"""What each step does to an entry. Nothing else changes one."""

import math
from typing import Any

from msgspec.structs import astuple, replace

from carryforward.claims.claim import Claim, Scope
from carryforward.entries import paths
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import LOG, Guard, Span, Wording
from carryforward.entries.steps import (
    Actor,
    Add,
    Amend,
    Contest,
    Fade,
    Keep,
    Merge,
    Rate,
    Replace,
    Restore,
    Retire,
    Signed,
    Support,
)
from carryforward.errors import InvalidError
from carryforward.kinds import ARCHIVED_BY_HAND, Authority, Status, Tier
from carryforward.text import MARK, shorten

FADES_AFTER = {Tier.SCRATCH: 20, Tier.WORKING: 60, Tier.LONG_TERM: None}  # unused sessions
_WITH_THE_TEXT = ("authority", "stands_alone", "held_in")
_TRIGGERS = ("bring_when", "do_not_bring_when")
_RATED = (
    "text",
    "kind",
    "doubted_by",
    *_WITH_THE_TEXT,
    *_TRIGGERS,
    "key",
    "lasts",
    "last_used",
    "expires_when",
    "files",
    "guard",
    "sharing",
    "scope",
    "path",
    "file",
)
_GIVING_WAY = {
    "replaced": 'it was replaced by "{}"',
    "refined": 'it was refined by "{}"',
    "repeated": 'it says the same as "{}"',
    "chosen": 'you chose "{}" instead',
}


def apply(drafts: Drafts, signed: Signed) -> Draft:
    """The entry as it is after a step that the gate has passed. It is pure: the drafts stay as they are."""
    step = signed.step
    if isinstance(step, Add):
        return _added(signed, step)
    entry = drafts[step.target]
    match step:
        case Support():
            return _supported(entry, signed, step)
        case Amend():
            return _amended(entry, signed, step)
        case Merge():
            return _merged(drafts[step.into], entry)
        case Replace():
            cause = signed.statement.text if signed.statement else drafts[step.by].text
            reason = _GIVING_WAY[step.how].format(shorten(cause, 100))
            if signed.actor is Actor.MODEL and not signed.author.authority.has_person:
                reason += ", as the agent reported"
            return replace(_ended(entry, signed, Status.SUPERSEDED, reason), superseded_by=step.by)
        case Retire():
            reason = step.reason or (ARCHIVED_BY_HAND if signed.actor is Actor.PERSON else "the agent retired it")
            return _ended(entry, signed, Status.ARCHIVED, reason)
        case Restore():
            return _restored(entry, signed, step)
        case Keep():
            return replace(entry, kept=step.keep)
        case Contest():
            reason = f'it conflicts with "{shorten(drafts[step.against].text, 100)}", and waits for your review'
            rivals = tuple(dict.fromkeys((*entry.conflicts_with, step.against)))
            return replace(entry, status=Status.PROPOSED, status_reason=reason, conflicts_with=rivals)
        case Fade():
            return replace(entry, status=Status.ARCHIVED, status_reason=step.reason)
        case Rate():
            return _rated(entry, step)
    raise ValueError(f"{type(step).__name__} is about no entry")


def _added(signed: Signed, step: Add) -> Draft:
    claim = signed.claim
    entry = Draft(
        id=signed.words.id,
        names=tuple(dict.fromkeys((step.target, signed.words.id, *signed.aliases))),
        kind=step.kind,
        text=step.text,
        filed_as=(step.text, step.kind),
        wanted_file=_usable(step.file),
        provenance=(),
        authority=signed.author.authority,
        by=signed.author.name,
        salience=0.0,
        carry_value=0.0,
        claim=claim,
        takes_key=bool(claim.key) and not signed.abandoned,
        key=_key(claim),
        value=claim.value,
        holds_one=bool(claim.key) and not (claim.many or claim.negated or claim.tentative),
        proposed_guard=step.guard or Guard(),
        valid_from=signed.time,
        statements=(signed,),
        order=(signed.words.id,),
    )
    return _quoted(
        _scoped(_worded(entry, signed), signed, step, is_worded=True) if signed.actor > Actor.RULES else entry
    )


def _supported(entry: Draft, signed: Signed, step: Support) -> Draft:
    said, takes_the_lead = signed.words, _words_it_better(signed, entry)
    if takes_the_lead and signed.author.authority.has_person and not entry.authority.has_person:
        # An agent's words never go out under the person's name.
        by_hand = tuple(name for name in entry.by_hand if name not in entry.by_an_agent)
        entry = replace(entry, by_hand=by_hand, by_an_agent=(), rewording=None, wanted_file="", worth=0.0)
    entry = replace(
        entry,
        names=tuple(dict.fromkeys(filter(None, (*entry.names, said.id, step.alias, *signed.aliases)))),
        statements=tuple(sorted((*entry.statements, signed), key=lambda one: one.order)),
        proposed_guard=step.guard if step.guard and "guard" not in entry.by_hand else entry.proposed_guard,
        order=(said.id, *entry.order) if takes_the_lead else (*entry.order, said.id),
    )
    entry = _worded(entry, signed) if takes_the_lead else entry
    return _quoted(_scoped(entry, signed, step, is_worded=takes_the_lead))


def _scoped(entry: Draft, signed: Signed, step: Add | Support, *, is_worded: bool) -> Draft:
    """A model's word covers the wording that it saw, and no later one. The person's choice stands against it."""
    wording = Wording(signed.words.text, signed.words.span.quote) if step.scope is Scope.PROJECT else None
    if signed.actor is Actor.PERSON:
        return _chosen(entry, step.scope, wording) if step.scope else entry
    if "scope" in entry.by_hand:
        return replace(entry, cleared=wording) if entry.cleared and wording and is_worded else entry
    is_first_word = step.scope and not entry.judged and signed.words.text == entry.text
    return replace(entry, judged=step.scope, cleared=wording) if is_worded or is_first_word else entry


def _chosen(entry: Draft, scope: Scope, wording: Wording | None) -> Draft:
    return replace(entry, scope=scope, cleared=wording, by_hand=tuple(sorted({*entry.by_hand, "scope"})))


def _words_it_better(signed: Signed, entry: Draft) -> bool:
    if signed.author.authority.has_person != entry.authority.has_person:
        return signed.author.authority.has_person
    if entry.is_backed and not signed.author.authority.has_person:
        return False
    if isinstance(signed.step, Support) and signed.step.rewords and entry.worded_by is Actor.MODEL:
        return signed.moment >= entry.latest.moment  # the first quote may say the opposite of the new text
    if signed.claim.key and signed.claim.value != entry.claim.value:  # it is vaguer
        return False
    new, old = (signed.actor, signed.rank), (entry.worded_by, entry.lead.rank)
    return new > old or (new == old and signed.is_deliberate)


def _worded(entry: Draft, signed: Signed) -> Draft:
    said = signed.words
    if signed.is_deliberate:  # it is later than any edit
        entry = replace(entry, by_hand=tuple(one for one in entry.by_hand if one not in ("text", "kind")))
        entry = _worth(replace(entry, rewording=None), signed)
    entry = _rated(entry, Rate(target=entry.name, text=said.text, kind=said.kind, authority=signed.author.authority))
    return replace(
        entry, by=signed.author.name, worded_by=signed.actor, lasts=signed.actor > Actor.RULES or entry.lasts
    )


def _merged(entry: Draft, other: Draft) -> Draft:
    if (other.is_edited, other.takes_key) > (entry.is_edited, entry.takes_key):  # neither is lost by a merge
        entry, other = other, entry
    statements = tuple(sorted((*entry.statements, *other.statements), key=lambda one: one.order))
    entry = replace(entry, names=entry.names + other.names, statements=statements, order=entry.order + other.order)
    guard = Guard(
        *(tuple(dict.fromkeys(a + b)) for a, b in zip(astuple(entry.guard), astuple(other.guard), strict=True))
    )
    if "scope" in other.by_hand and not other.cleared:  # what was private stays so
        entry = _chosen(entry, other.scope, None)
    entry = replace(entry, guard=guard, proposed_guard=entry.proposed_guard or other.proposed_guard)
    return _quoted(replace(entry, kept=other.kept if entry.kept is None else entry.kept))


def _quoted(entry: Draft) -> Draft:
    """With all that follows from its statements."""
    if not entry.statements:  # it was folded elsewhere
        return replace(entry, provenance=_with_rewording(entry.provenance, entry.rewording))
    by_id = {one.words.id: one.words for one in entry.statements}
    ranked, (first, *others) = [by_id[name] for name in entry.order], by_id
    loudest = max(ranked, key=lambda one: one.salience)
    spans = tuple(dict.fromkeys(span for one in ranked for span in (one.span, one.assent) if span))
    return replace(
        entry,
        id=first,
        aliases=tuple(others),
        provenance=_with_rewording(spans, entry.rewording),
        salience=loudest.salience,
        reasons=entry.reasons | {"salience": loudest.salience_reasons},
        said_in=max(1, len({one.session for one in ranked if one.authority.has_person})),
        scope=Scope.USER if any(one.is_personal for one in ranked) else entry.scope,
        valid_from=entry.valid_from if entry.takes_key else entry.statements[0].time,
    )


def _with_rewording(spans: tuple[Span, ...], rewording: Span | None) -> tuple[Span, ...]:
    """The first citation stays, since it is where the subject came up."""
    said = [span for span in spans if not span.ref.startswith(LOG)]
    return (*said[:1], rewording, *said[1:]) if rewording else spans


def _amended(entry: Draft, signed: Signed, step: Amend) -> Draft:
    text = step.text if step.text and MARK not in step.text else None
    if not signed.is_deliberate:
        return _rated(entry, Rate(target=entry.name, text=text, kind=step.kind))
    given: dict[str, Any] = {name: getattr(step, name) for name in ("kind", "guard", *_TRIGGERS)}
    given |= {"text": text, "tier": step.tier, "carry_value": step.carry_value}
    entry = replace(entry, touched=signed.time, wanted_file=_usable(step.file or "") or entry.wanted_file)
    if step.scope:
        entry = _chosen(entry, step.scope, step.seen if step.scope is Scope.PROJECT else None)
        entry = replace(entry, withdrawn=step.withdraws)
    if text and entry.cleared and signed.private is False:
        entry = replace(entry, cleared=Wording(text, text))
    if text:
        authority, entry = signed.author.authority, replace(entry, by=signed.author.name)
        entry = replace(entry, edited_from=entry.edited_from | {signed.ref: entry.text})
        entry = replace(entry, rewording=signed.words.span, authority=authority, stands_alone=True, held_in=())
        entry = _quoted(entry)
        if authority.has_person:
            entry = _worth(entry, signed)
            ends = (step.kind or entry.kind).is_meant_to_end
            given["tier"] = step.tier or (Tier.WORKING if ends else Tier.LONG_TERM)
    given = {name: value for name, value in given.items() if value is not None}
    if "guard" in given:
        entry = replace(entry, proposed_guard=Guard())
    if "tier" in given:
        entry = replace(entry, tier_reason=_reason(signed), fades_after=FADES_AFTER[given["tier"]])
    if "carry_value" in given:
        entry = replace(entry, reasons=entry.reasons | {"carry_value": ("you set it",)})
    agents = {*entry.by_an_agent, *given} if signed.actor is Actor.AGENT else {*entry.by_an_agent} - {*given}
    return replace(entry, **given, by_hand=tuple(sorted({*entry.by_hand, *given})), by_an_agent=tuple(sorted(agents)))


def _worth(entry: Draft, signed: Signed) -> Draft:
    """New words start afresh from what writing them down is worth."""
    return replace(
        entry,
        worth=signed.worth,
        carry_value=max(signed.worth, entry.carry_value),
        reasons=entry.reasons | {"carry_value": (_reason(signed),)},
        by_hand=tuple(name for name in entry.by_hand if name != "carry_value"),
    )


def _reason(signed: Signed) -> str:
    known = {Authority.PERSON: "you wrote it", Authority.ACCEPTED: "you approved it"}
    return known.get(signed.author.authority, "the agent chose to write it down")


def _ended(entry: Draft, signed: Signed, status: Status, reason: str) -> Draft:
    began = signed.time if entry.status is Status.PROPOSED else entry.valid_from  # it never held
    restored = None if signed.is_deliberate else entry.restored
    return replace(
        entry,
        status=status,
        status_reason=reason,
        valid_from=began,
        valid_to=signed.time,
        ended_by=signed,
        restored=restored,
    )


def _restored(entry: Draft, signed: Signed, step: Restore) -> Draft:
    if step.beside:
        entry = replace(entry, conflicts_with=(), holds_one=False, is_beside=True)
    elif entry.takes_key and entry.status is not Status.ARCHIVED:
        entry = replace(entry, valid_from=signed.time)
    if signed.actor is Actor.PERSON and not signed.statement:  # asked for as such, it is their approval
        entry = replace(entry, restored=signed.time)
        entry = _rated(entry, Rate(target=entry.name))
    return replace(entry, status=Status.ACTIVE, status_reason="", valid_to=None, superseded_by=None, ended_by=None)


def _rated(entry: Draft, step: Rate) -> Draft:
    fixed = (*entry.by_hand, *_WITH_THE_TEXT) if "text" in entry.by_hand else entry.by_hand
    given: dict[str, Any] = {
        name: value for name in _RATED if (value := getattr(step, name)) is not None and name not in fixed
    }
    if step.text:
        given["filed_as"] = step.text, step.kind or entry.filed_as[1]
    if entry.restored and not given.get("authority", entry.authority).has_person:
        given["authority"] = Authority.ACCEPTED
    if step.tier and "tier" not in fixed:
        given |= {"tier": step.tier, "tier_reason": step.reasons[0], "fades_after": FADES_AFTER[step.tier]}
    if "carry_value" not in fixed:
        given |= _carry_value(entry, step)
    entry = replace(entry, **given)
    return _quoted(replace(entry, order=step.order)) if step.order and step.order != entry.order else entry


def _carry_value(entry: Draft, step: Rate) -> dict[str, Any]:
    if step.shift:
        share = min(max(entry.carry_value / 5, 0.001), 0.999)
        value = round(5 / (1 + (1 - share) / share * math.exp(-step.shift)), 2)
        reasons = (*step.reasons, *entry.reasons.get("carry_value", ()))
    elif step.carry_value is not None and (step.carry_value > entry.worth or not entry.worth):
        value, reasons = step.carry_value, step.reasons
    else:
        return {}
    return {"carry_value": value, "reasons": entry.reasons | {"carry_value": reasons}}


def _key(claim: Claim) -> str | None:
    """What a single-valued key must not be is a set of its own."""
    return claim.key.replace(".", ".not_", 1) if claim.key and claim.negated and not claim.many else claim.key


def _usable(file: str) -> str:
    """Not once a forgotten word has been taken out of it."""
    try:
        return file if file and paths.is_entry(paths.writable(file)) else ""
    except InvalidError:
        return ""
