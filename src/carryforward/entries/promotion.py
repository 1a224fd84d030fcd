"""How settled an entry is. The signals are a marker, its shape, repetition across sessions, and use."""

from collections.abc import Sequence

from carryforward.entries.draft import Draft
from carryforward.kinds import Tier

# The confidence from which a point is kept beyond its task.
WORKING = 0.23
# Errands recur too, so repetition lifts only what was at least this likely to last.
REPEATED = 0.18
USES = 3  # later sessions
_ORDER = list(Tier)


def promote(draft: Draft, uses: int) -> None:
    draft.tier, draft.tier_reason = _tier(draft, uses)


def inherit(drafts: Sequence[Draft]) -> None:
    """What replaces an entry matters as much as the entry did, however casually it was said."""
    for old in sorted((draft for draft in drafts if draft.successor), key=lambda draft: draft.said[0].order):
        new = old.successor
        if new and old.claim.key == new.claim.key:
            new.inherited = max(new.inherited, old.inherited, old.best.point.carry_value)
            if _ORDER.index(old.tier) > _ORDER.index(new.tier):
                new.tier, new.tier_reason = old.tier, "it took the place of an entry of that tier"


def sessions_said(draft: Draft) -> int:
    return len({said.statement.session for said in draft.said if said.statement.authority.has_person})


def _tier(draft: Draft, uses: int) -> tuple[Tier, str]:
    personal = [said for said in draft.said if said.statement.authority.has_person]
    if draft.kept or draft.restored:
        return Tier.LONG_TERM if draft.kept else Tier.WORKING, "you chose to keep it"
    if any(said.claim.marked for said in draft.said):
        return Tier.LONG_TERM, "you asked for it to be remembered"
    may_settle = any(not said.claim.hedged for said in personal) and not draft.kind.is_meant_to_end
    top = Tier.LONG_TERM if may_settle else Tier.WORKING
    if any(said.claim.standing for said in personal):
        return top, "it states a standing condition"
    repeats = sessions_said(draft)
    if draft.confidence < WORKING:
        if repeats > 1 and draft.confidence >= REPEATED:
            return Tier.WORKING, f"it was said in {repeats} sessions"
        return Tier.SCRATCH, "it seems to belong to its task"
    if repeats > 1:
        return top, f"it was said in {repeats} sessions"
    if draft.kind.is_obeyed:
        return top, "it is a rule"
    if uses >= USES:
        return top, "later sessions kept using it"
    return Tier.WORKING, "it is likely to outlive its task"
