"""The entries are the fold of the steps in force, in event order: each goes through the gate, then through `apply`."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from carryforward.entries import keys
from carryforward.entries.apply import apply
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import PastStep
from carryforward.entries.gate import IN_FORCE, Standing, judge
from carryforward.entries.steps import (
    Actor,
    Add,
    Contest,
    Dismiss,
    Keep,
    Put,
    Rate,
    Replace,
    Restore,
    Signed,
    Support,
    other_entry,
    spelled_out,
)

_KEEPING = {True: "pin", False: "drop", None: "release"}


class Folded(Struct):
    """The drafts after so many steps. It is stored, so that later steps can be folded onto it."""

    drafts: Drafts
    steps: int
    checksum: str  # of those steps


def fold(steps: Iterable[Signed], stored: Folded | None = None) -> Folded:
    """Goes on from `stored`, and uses it up, where the steps begin with its own. A late one or an undo starts anew."""
    ordered = sorted((one for one in steps if not isinstance(one.step, Put | Dismiss)), key=lambda one: one.order)
    if not stored or stored.checksum != _checksum(ordered[: stored.steps]):
        stored = Folded(Drafts(), 0, "")
    take(stored.drafts, ordered[stored.steps :])
    return Folded(stored.drafts, len(ordered), _checksum(ordered))


def take(drafts: Drafts, steps: Iterable[Signed]) -> None:
    """Folds them in the order given. `steps` may be a generator that reads the drafts as they change."""
    for signed in steps:
        if isinstance(signed.step, Rate):  # most are, and they need nothing below
            drafts.put(apply(drafts, signed))
            continue
        first, (_, *implied) = len(drafts.past), spelled_out(signed.step)
        _take(drafts, signed)
        for step in implied:
            part = replace(signed, step=step, aliases=())
            if (step.target, _noted(part, "")) not in drafts.past[first:]:  # taking its key may have done this
                _take(drafts, part)


def _take(drafts: Drafts, signed: Signed) -> None:
    if signed.step.target not in drafts and (name := next(filter(drafts.__contains__, signed.aliases), None)):
        signed = replace(signed, step=replace(signed.step, target=name))
    step = signed.step
    needed = () if isinstance(step, Add) else (step.target, other_entry(step))
    if missing := next((name for name in needed if name and name not in drafts), None):
        # Two clocks may disagree, and a model may cite words that are older than the entry.
        drafts.early.setdefault(missing, []).append(signed)
        return
    named: list[str] = []
    for one in _meaning(drafts, signed):
        verdict = judge(drafts, one)
        if verdict == IN_FORCE:
            drafts.put(changed := apply(drafts, one))
            named += changed.names if drafts.early else ()
            if isinstance(one.step, Replace) and one.step.how in ("refined", "repeated") and changed.guard:
                drafts.put(apply(drafts, Signed(step=Rate(target=one.step.by, guard=changed.guard))))
        if one.step.target in drafts:
            drafts.past.append((one.step.target, _noted(one, verdict.reason)))
    for name in named:
        for waiting in drafts.early.pop(name, ()):
            _take(drafts, waiting)


def _meaning(drafts: Drafts, signed: Signed) -> Iterator[Signed]:
    """The steps that this one comes to, as things stand. Mostly itself."""
    step = signed.step
    if isinstance(step, Add):
        takes_key = signed.claim.key and not signed.abandoned and step.target not in drafts
        yield from keys.stated(drafts, signed, step) if takes_key else [signed]
        return
    entry = drafts[step.target]
    if isinstance(step, Restore) and not step.beside:
        yield from keys.restored(drafts, signed, entry)
    elif isinstance(step, Support) and step.importance and _gives_another_value(signed, entry):
        said = signed.words
        anew = Add(target=said.id, text=said.text, kind=said.kind, importance=step.importance, triggers=step.triggers)
        anew = replace(anew, scope=step.scope, guard=step.guard)
        yield from keys.stated(drafts, replace(signed, step=anew), anew)
    elif isinstance(step, Replace) and signed.actor is Actor.MODEL and signed.moment < entry.statements[0].moment:
        # The model read the two sessions in the wrong order. The later word stands.
        yield replace(entry.statements[0], step=Replace(target=step.by, by=step.target))
    else:
        yield signed
    if isinstance(step, Replace) and signed.actor is Actor.MODEL and judge(drafts, signed).outcome is Standing.WAITING:
        yield Signed(step=Contest(target=step.by, against=step.target), time=signed.time, ref=signed.ref)
    if isinstance(step, Support) and _revives(signed, entry):
        yield replace(signed, step=Restore(target=step.target))


def _gives_another_value(said: Signed, entry: Draft) -> bool:
    """A model may update an entry with words that change its key's value. The key then decides, as for any words."""
    new, old = said.claim, entry.claim
    is_the_same = entry.is_open and (new.value, new.negated) == (old.value, old.negated)
    return entry.takes_key and new.key == old.key and not is_the_same


def _revives(said: Signed, entry: Draft) -> bool:
    """What has ended comes back when the person says it again. Under a key, that makes a new entry instead."""
    if not (end := entry.ended_by) or entry.takes_key or not said.author.authority.has_person:
        return False
    return end.moment < said.moment and not (said.time and said.time == end.time)


def _noted(signed: Signed, held: str) -> PastStep:
    step = signed.step
    name = _KEEPING[step.keep] if isinstance(step, Keep) else type(step).__name__.lower()
    return PastStep(
        step=name, author=signed.author, time=signed.time, ref=signed.ref, other=other_entry(step), held=held
    )


def _checksum(steps: Sequence[Signed]) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(steps)).hexdigest()
