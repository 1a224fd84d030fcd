"""Writes drafts out as entries."""

from collections import defaultdict
from collections.abc import Sequence

from carryforward.claims.claim import Scope
from carryforward.claims.person import everyday_words
from carryforward.entries import expiry
from carryforward.entries.draft import Draft
from carryforward.entries.entry import Entry
from carryforward.entries.fading import FADES_AFTER
from carryforward.entries.promotion import sessions_said
from carryforward.kinds import Authority, Status

# Its words are those of the choice that replaced it, which the brief carries already. A cue can still bring it.
_REJECTED_CARRY_VALUE = 0.9
_OPEN = (Status.ACTIVE, Status.PROPOSED)


def entries_of(drafts: Sequence[Draft]) -> list[Entry]:
    replaced: dict[Draft, list[str]] = defaultdict(list)
    for draft in drafts:
        if draft.successor:
            replaced[draft.successor].append(draft.id)
    return sorted((_entry(draft, sorted(replaced[draft])) for draft in drafts), key=lambda entry: entry.id)


def _entry(draft: Draft, replaced: list[str]) -> Entry:
    best, point = draft.best, draft.best.point
    places = {statement.id: place for place, statement in enumerate(point.statements)}
    statements = [said.statement for said in draft.said]
    ranked = sorted(statements, key=lambda one: (one is not best.statement, places.get(one.id, len(places))))
    loudest = max(ranked, key=lambda statement: statement.salience)
    carry_value, reasons = point.carry_value, point.reasons
    if draft.rejects:
        carry_value, reasons = min(carry_value, _REJECTED_CARRY_VALUE), ("the choice that replaced it says the same",)
    elif draft.inherited > carry_value:
        carry_value, reasons = draft.inherited, ("it took the place of an entry of that value", *reasons)
    key = _key(draft)
    scope = Scope.USER if any(said.claim.scope is Scope.USER for said in draft.said) else Scope.PROJECT
    return Entry(
        id=draft.id,
        aliases=tuple(statement.id for statement in statements[1:]),
        kind=draft.kind,
        text=_text(draft),
        provenance=tuple(dict.fromkeys(span for one in ranked for span in (one.span, one.assent) if span)),
        authority=_authority(draft),
        salience=loudest.salience,
        carry_value=carry_value,
        reasons={"salience": loudest.salience_reasons, "carry_value": reasons},
        key=key,
        value=draft.claim.value,
        status=draft.status,
        status_reason=draft.reason,
        supersedes=tuple(replaced),
        superseded_by=draft.successor.id if draft.successor else None,
        conflicts_with=tuple(sorted(rival.id for rival in draft.rivals if {rival.status, draft.status} <= {*_OPEN})),
        valid_from=draft.began or draft.said[0].time,
        valid_to=draft.ended,
        tier=draft.tier,
        tier_reason=draft.tier_reason,
        said_in=max(1, sessions_said(draft)),
        last_used=draft.last_used,
        fades_after=FADES_AFTER[draft.tier],
        expires_when=tuple(end for end in draft.expires_when if not expiry.outlived(draft, end)),
        bring_when=everyday_words(key or ""),
        path=f"{scope}/{key.removeprefix(f'{scope}.').replace('.', '/')}" if key else f"{scope}/{draft.kind}",
        scope=scope,
        stands_alone=point.stands_alone or bool(draft.claim.value),
        held_in=point.held_in,
        kept=draft.kept,
    )


def _key(draft: Draft) -> str | None:
    """What a single-valued key must not be is a set of its own."""
    claim = draft.claim
    return claim.key.replace(".", ".not_", 1) if claim.key and claim.negated and not claim.many else claim.key


def _text(draft: Draft) -> str:
    """A rejected path quotes the choice that ended it only for as long as that choice holds."""
    if not draft.in_favour_of:
        return draft.text
    return f"Do not go back to {draft.rejects}." + (f" {draft.text}" if draft.in_favour_of.active else "")


def _authority(draft: Draft) -> Authority:
    whole = len(draft.said) >= len(draft.best.point.statements)
    authority = draft.best.point.authority if whole else draft.best.statement.authority
    # Restoring is the person's approval.
    return Authority.ACCEPTED if draft.restored and not authority.has_person else authority
