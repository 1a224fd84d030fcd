"""What a statement comes to, given what its key holds: another quote, a replacement, or a conflict.

Each function yields steps, and reads the drafts again after each, once the fold has applied it.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from carryforward.claims import tools
from carryforward.claims.claim import covers, related
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.gate import IN_FORCE, Standing, judge
from carryforward.entries.steps import Add, Amend, AnyStep, Contest, Rate, Replace, Restore, Retire, Signed, Support
from carryforward.kinds import Kind, Status
from carryforward.text import fingerprint, shorten

_REJECTING = "Do not go back to {}."
# Its words are those of the choice that replaced it, which the brief carries already. A cue can still bring it.
_REJECTED_CARRY_VALUE = 0.9


def stated(drafts: Drafts, signed: Signed, step: Add) -> Iterator[Signed]:
    claim = signed.claim
    same_side = [one for one in drafts.with_key(claim.key or "") if one.claim.negated == claim.negated]
    held = next((one for one in _active(same_side) if covers(one.claim.value, claim.value)), None)
    held = held or next((one for one in _active(same_side) if _says_more_than(one, signed)), None)
    if held and (signed.rank <= held.rank or held.claim.value == claim.value):
        yield from _said_again(drafts, signed, step, held)
        if signed.rank >= held.rank:
            yield from _doubts_settled(drafts, signed, held)
        return
    waiting = next((one for one in same_side if one.status is Status.PROPOSED and one.value == claim.value), None)
    yield from _said_again(drafts, signed, step, waiting) if waiting else [signed]
    if (new := drafts.get(signed.words.id)) is None:  # it was refused
        return
    replacing = [(old, _as(signed, _replace(old, new))) for old in _rivals(drafts, new)]
    for old, attempt in replacing:
        if (verdict := judge(drafts, attempt)) != IN_FORCE:
            yield attempt  # so that its history says why not
            if verdict.outcome is Standing.WAITING:
                yield Signed(step=Contest(target=new.name, against=old.name), time=signed.time, ref=signed.ref)
            elif not waiting:
                reason = f'it is a passing remark that cannot replace "{shorten(old.text, 100)}"'
                yield Signed(step=Retire(target=new.name, reason=reason), time=signed.time, ref=signed.ref)
            return
    if waiting:
        yield Signed(step=Restore(target=new.name), time=signed.time, ref=signed.ref)
    for old, attempt in replacing:
        yield attempt
        if _argues_down(signed, old):
            yield _rejection(signed, old)
    yield from _doubts_settled(drafts, signed, new)


def restored(drafts: Drafts, signed: Signed, entry: Draft) -> Iterator[Signed]:
    """It takes its key back from whatever holds it, or with no key the place of what it disputed."""
    yield signed
    disputed = [drafts[name] for name in entry.conflicts_with if entry.status is Status.PROPOSED]
    rivals = _rivals(drafts, entry) if entry.takes_key else _active(disputed)
    for rival in rivals if drafts[entry.name].status is Status.ACTIVE else ():
        yield _as(signed, Replace(target=rival.name, by=entry.name, how="chosen"))


def rejected_paths(drafts: Drafts) -> Iterator[Signed]:
    """Each quotes the choice that ended it only for as long as that choice holds."""
    for choice in drafts:
        for said in choice.statements:
            if said.claim.argued and (path := drafts.get(_rejection_id(said.words.id))):
                reason = f" {said.words.text}" if choice.status is Status.ACTIVE else ""
                step = Rate(
                    target=path.name,
                    text=_REJECTING.format(path.value) + reason,
                    kind=Kind.REJECTED,
                    lasts=choice.lasts,
                    carry_value=min(choice.carry_value, _REJECTED_CARRY_VALUE),
                    reasons=("the choice that replaced it says the same",),
                )
                yield Signed(step=step)


def _rejection_id(statement: str) -> str:
    return fingerprint(statement, "rejected")


def _says_more_than(held: Draft, later: Signed) -> bool:
    """A new version in passing must not take the place of the rule that rules out the rivals, or gives the reason."""
    rivals = [old for old in later.claim.replaces if not covers(old, held.claim.value)]
    says_more = bool(held.claim.replaces or held.claim.argued) and not (rivals or later.claim.marked)
    return says_more and not later.is_deliberate and covers(later.claim.value, held.claim.value)


def _said_again(drafts: Drafts, signed: Signed, step: Add, known: Draft) -> Iterator[Signed]:
    more = Support(target=known.name, alias=step.target, importance=step.importance, triggers=step.triggers)
    more = replace(more, scope=step.scope, guard=step.guard)
    yield _as(signed, more)
    if step.file and drafts[known.name].order[0] == signed.words.id:
        yield _as(signed, Amend(target=known.name, file=step.file))


def _rivals(drafts: Drafts, entry: Draft) -> list[Draft]:
    """Those in force that cannot be true beside this one."""
    claim = entry.claim
    holds_one = not (claim.negated or claim.many)
    return [
        other
        for other in _active(drafts.with_key(claim.key or ""))
        if other.name != entry.name and ((holds_one and not other.claim.negated) or related(other.value, claim.value))
    ]


def _doubts_settled(drafts: Drafts, signed: Signed, winner: Draft) -> Iterator[Signed]:
    """A firm word after a doubt settles the doubt. Saying it again does not settle it with a teammate."""
    claim = signed.claim
    if claim.many or claim.negated or not (claim.standing or claim.marked):
        return
    for other in drafts.with_key(claim.key or ""):
        is_doubt = other.status is Status.PROPOSED and not other.claim.negated
        if is_doubt and other.rank <= signed.rank and not other.is_a_teammates(signed):
            yield _as(signed, Replace(target=other.name, by=winner.name))


def _replace(old: Draft, new: Draft) -> Replace:
    refines = old.claim.negated == new.claim.negated and covers(new.value, old.value)
    return Replace(target=old.name, by=new.name, how="refined" if refines else "replaced")


def _argues_down(signed: Signed, old: Draft) -> bool:
    claim = signed.claim
    if not claim.argued or claim.negated or old.claim.negated or covers(claim.value, old.value):
        return False
    blamed = tools.named_in(signed.words.text) - {claim.value}
    return not blamed or any(related(old.value, name) for name in blamed)


def _rejection(signed: Signed, old: Draft) -> Signed:
    claim = replace(signed.claim, value=old.value, negated=True, kind=Kind.REJECTED)
    text = f"{_REJECTING.format(old.value)} {signed.words.text}"
    said = replace(signed.words, id=_rejection_id(signed.words.id), claim=claim, text=text, kind=Kind.REJECTED)
    return replace(signed, step=Add(target=said.id, text=text, kind=Kind.REJECTED), statement=said)


def _active(drafts: list[Draft]) -> list[Draft]:
    return [one for one in drafts if one.status is Status.ACTIVE]


def _as(signed: Signed, step: AnyStep) -> Signed:
    return replace(signed, step=step)
