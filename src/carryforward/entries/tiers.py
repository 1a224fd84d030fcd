"""How settled an entry is, and when one that nothing uses fades. Age is counted in sessions in which a person worked.

The signals are a marker, its shape, repetition across sessions, and use.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.steps import Fade, Rate, Signed
from carryforward.entries.use import Work
from carryforward.kinds import Tier
from carryforward.store.records import Opened
from carryforward.text import count

USES = 3  # later sessions
_ORDER = list(Tier)


def aged(drafts: Drafts, work: Work, opened: Sequence[Opened]) -> Iterator[Signed]:
    last_opened = {drafts[one.target].name: one.time for one in opened if one.target in drafts}
    idle = {}  # sessions since it was last said, used, opened, edited or restored
    for draft in drafts:
        uses = list(islice(work.uses(draft), USES))
        touched = [work.begun_by(time) for time in (last_opened.get(draft.name), draft.touched, draft.restored) if time]
        latest, (tier, reason) = max(work.said_by(draft), *uses, *touched, 0), _tier(draft, len(uses))
        idle[draft.name], last_used = len(work.sessions) - latest, work.sessions[latest - 1].name if latest else ""
        yield Signed(step=Rate(target=draft.name, tier=tier, reasons=(reason,), last_used=last_used))
    yield from _inherited(drafts)
    for draft in drafts:
        if draft.is_open and draft.fades_after is not None and idle[draft.name] >= draft.fades_after:
            unused = f"nothing has used it for {count(draft.fades_after, 'session')}"
            reason = "it ended with its task" if draft.tier is Tier.SCRATCH else unused
            yield Signed(step=Fade(target=draft.name, reason=reason))


def _inherited(drafts: Drafts) -> Iterator[Signed]:
    """What replaces an entry matters as much as the entry did, however casually it was said."""
    own = {draft.name: draft.reasons.get("carry_value", ()) for draft in drafts}
    for name in [one.name for one in sorted(drafts, key=lambda one: one.statements[0].order) if one.superseded_by]:
        old = drafts[name]
        new = drafts[old.superseded_by or ""]
        if old.claim.key != new.claim.key or new.lead.words.errand:
            continue
        if old.carry_value > new.carry_value:
            reasons = ("it took the place of an entry of that value", *own[new.name])
            yield Signed(step=Rate(target=new.name, carry_value=old.carry_value, reasons=reasons))
        if _ORDER.index(old.tier) > _ORDER.index(new.tier):
            reasons = ("it took the place of an entry of that tier",)
            yield Signed(step=Rate(target=new.name, tier=old.tier, reasons=reasons))


def _tier(draft: Draft, uses: int) -> tuple[Tier, str]:
    personal = [said for said in draft.statements if said.words.authority.has_person]
    if draft.kept or draft.restored:
        return Tier.LONG_TERM if draft.kept else Tier.WORKING, "you chose to keep it"
    if draft.is_marked and draft.lasts:
        return Tier.LONG_TERM, "you asked for it to be remembered"
    may_settle = any(not said.claim.hedged for said in personal) and not draft.kind.is_meant_to_end
    top = Tier.LONG_TERM if may_settle else Tier.WORKING
    if any(said.claim.standing for said in personal):
        return top, "it states a standing condition"
    repeats = len({said.words.session for said in personal})
    if not draft.lasts:
        return Tier.SCRATCH, "it seems to belong to its task"
    if repeats > 1:
        return top, f"it was said in {repeats} sessions"
    if draft.kind.is_obeyed:
        return top, "it is a rule"
    if uses >= USES:
        return top, "later sessions kept using it"
    return Tier.WORKING, "it is likely to outlive its task"
