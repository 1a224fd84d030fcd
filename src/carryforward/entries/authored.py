"""Folds deliberate writes into the entries: new ones before the lifecycle runs, changes to them after."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from carryforward.claims import classifying
from carryforward.claims.claim import Claim, Scope
from carryforward.entries import paths, places
from carryforward.entries.digest import Form, Point, Statement
from carryforward.entries.entry import Entry, Span, by_any_id
from carryforward.entries.fading import FADES_AFTER
from carryforward.entries.ledger import RULINGS, Effect, Ledger, ruling_id
from carryforward.entries.steps import Add, Amend, Keep, Restore, Retire
from carryforward.errors import InvalidError
from carryforward.kinds import Authority, Status, Tier
from carryforward.store.records import Archived, Journal, Opened, Restored, TriggersEdited, Verdict
from carryforward.text import MARK, likeness, one_line, shorten
from carryforward.text.terms import terms

LOG = "log/"  # begins the ref of words that were written, not said
_AGENTS_CARRY_VALUE = 2.0
_SAME_POINT = 0.6


def points(effects: Sequence[Effect]) -> list[Point]:
    worth = _carry_values(effects)
    return [_point(one, one.step, worth[n]) for n, one in enumerate(effects) if isinstance(one.step, Add)]


def add_rulings(ledger: Ledger, effects: Sequence[Effect], journal: Journal) -> None:
    """Puts the steps that the lifecycle has records for into this copy of the journal, and takes out what is undone."""
    for kind in RULINGS if ledger.undone else ():
        journal.discard(kind, lambda ruling: ruling_id(ruling) in ledger.undone)
    verdicts: list[tuple[datetime, str, bool | None]] = [
        (one.time, one.target, one.keep) for one in journal.of(Verdict) if one.author is Authority.PERSON
    ]
    for effect in effects:
        step, time, target = effect.step, effect.time, effect.step.target
        author = Authority.PERSON if effect.authority.has_person else Authority.AGENT
        if isinstance(step, Keep) and author is Authority.PERSON:
            verdicts.append((time, target, step.keep))
        elif isinstance(step, Retire) and not step.into:
            journal.add(Archived(time=time, author=author, target=target))
        elif isinstance(step, Restore):
            journal.add(Restored(time=time, author=author, target=target))
        elif isinstance(step, Amend):
            journal.add(Opened(time=time, author=author, target=target))
            if (step.bring_when, step.do_not_bring_when) != (None, None):
                bring, never = step.bring_when, step.do_not_bring_when
                journal.add(TriggersEdited(time=time, target=target, bring_when=bring, do_not_bring_when=never))
    journal.discard(Verdict, lambda _: True)
    latest = {target: (time, keep) for time, target, keep in sorted(verdicts, key=lambda one: one[0])}
    for target, (time, keep) in sorted(latest.items(), key=lambda pair: pair[1][0]):
        if keep is not None:
            journal.add(Verdict(time=time, target=target, keep=keep))


def amend(entries: Sequence[Entry], effects: Sequence[Effect], said: Sequence[Point], journal: Journal) -> None:
    """Applies the remaining steps, and gives every entry its place."""
    by_id = by_any_id(entries)
    # The person may have said the same since an agent wrote it. Then the agent's changes no longer count.
    theirs = {by_id[s.id].id for p in said for s in p.statements if s.authority.has_person and s.id in by_id}
    restored = {by_id[one.target].id: one.time for one in journal.of(Restored) if one.target in by_id}
    files, chosen = {entry.id: places.default(entry) for entry in entries}, set()
    for effect, worth in zip(effects, _carry_values(effects), strict=True):
        step, entry, backed = effect.step, by_id.get(effect.step.target), effect.authority.has_person
        if entry is None:
            continue
        if isinstance(step, Retire) and (into := by_id.get(step.into)):
            free = backed or entry.id not in theirs or into.id in theirs
            if free and into.status is not Status.ARCHIVED and restored.get(entry.id, effect.time) <= effect.time:
                _give_way(entry, into, effect, "it says the same as")
        elif not backed and entry.id in theirs:
            continue
        elif isinstance(step, Retire) and entry.status is Status.ARCHIVED and entry.valid_to == effect.time:
            entry.status_reason = step.reason or (entry.status_reason if backed else "the agent retired it")
        elif isinstance(step, Add):
            if effect.authority is Authority.ACCEPTED and entry.id == step.target:
                entry.authority = Authority.ACCEPTED
            for old in (by_id[name] for name in step.replaces if name in by_id):
                if entry.status is Status.PROPOSED and entry.conflicts_with and effect.write.by:
                    continue  # a teammate said otherwise, and a review decides
                said_again = any(
                    span.time and span.time > effect.time for span in old.provenance if LOG not in span.ref
                )
                if said_again and old.id in theirs:
                    continue
                if (backed or old.id not in theirs) and restored.get(old.id, effect.time) <= effect.time:
                    _give_way(old, entry, effect, "it was replaced by")
        elif isinstance(step, Amend):
            _amend(entry, step, effect, worth)
        if isinstance(step, Add | Amend) and step.file and _is_path(step.file):
            files[entry.id] = step.file
            chosen.add(entry.id)
    _drop_twins(entries)
    places.assign(entries, files, chosen)


def _drop_twins(entries: Sequence[Entry]) -> None:
    """The same point in other words must not take a dropped line's place, unless the person wrote or pinned it."""
    dropped = [entry for entry in entries if entry.kept is False]
    for entry in entries if dropped else ():
        is_written = entry.authority.has_person and any(span.ref.startswith(LOG) for span in entry.provenance)
        if entry.kept is None and entry.status is Status.ACTIVE and not is_written:
            twins = (
                one
                for one in dropped
                if one.scope is entry.scope and likeness.overlap(one.text, entry.text) >= _SAME_POINT
            )
            if any(likeness.agree(one.text, entry.text) for one in twins):
                entry.kept = False


def _carry_values(effects: Sequence[Effect]) -> list[float]:
    """What the person wrote outranks nearly all that was extracted, and the later of two writes the earlier."""
    found, count = [], 0
    for effect in effects:
        count += effect.authority.has_person and isinstance(effect.step, Add | Amend)
        found.append(round(4.5 + 0.5 * count / (count + 50), 3) if effect.authority.has_person else _AGENTS_CARRY_VALUE)
    return found


def _span(effect: Effect, text: str) -> Span:
    by = effect.write.by if effect.authority is not Authority.ACCEPTED else ""  # a review has settled any dispute
    return Span(LOG + effect.write.id, effect.write.door, text, effect.time, by)


def _point(effect: Effect, step: Add, worth: float) -> Point:
    backed = effect.authority.has_person
    # An approval ranks as the person's own word, or it could not replace what they had said.
    authority = Authority.PERSON if backed else effect.authority
    claim = classifying.claim_of(step.text)
    if step.data or (not backed and claim.scope is Scope.USER):  # "I" in anybody else's words is not the person
        claim = Claim()
    if step.key and step.key != claim.key:
        scope = Scope.USER if backed and step.key.startswith(f"{Scope.USER}.") else Scope.PROJECT
        claim = Claim(key=step.key, value=step.value or one_line(step.text).lower(), scope=scope)
    marked = backed and not step.kind.is_meant_to_end
    claim = replace(claim, marked=marked, standing=True, tentative=False, hedged=False, hearsay=False, argued=False)
    statement = Statement(
        id=step.target,
        event=effect.write.id,
        session=LOG + effect.write.id,
        position=0,
        span=_span(effect, step.text),
        assent=step.source,
        text=step.text,
        form=Form.SAID,
        kind=step.kind,
        authority=authority,
        lasting=1.0,
        terms=tuple(terms(step.text)),
        claim=claim,
    )
    return Point(
        statements=[statement],
        text=step.text,
        kind=step.kind,
        authority=authority,
        confidence=1.0,
        carry_value=worth,
        reasons=(_reason(effect),),
    )


def _reason(effect: Effect) -> str:
    known = {Authority.PERSON: "you wrote it", Authority.ACCEPTED: "you approved it"}
    return known.get(effect.authority, "the agent chose to write it down")


def _amend(entry: Entry, step: Amend, effect: Effect, worth: float) -> None:
    entry.kind, tier = step.kind or entry.kind, step.tier
    if step.text and MARK not in step.text:
        # The first citation stays, since it is where the subject came up.
        spans = [span for span in entry.provenance if not span.ref.startswith(LOG)]
        entry.provenance = (*spans[:1], _span(effect, step.text), *spans[1:])
        entry.text, entry.stands_alone, entry.held_in = step.text, True, ()
        entry.authority = effect.authority
        if effect.authority.has_person:
            _set_carry_value(entry, max(worth, entry.carry_value), _reason(effect))
            tier = tier or (Tier.WORKING if entry.kind.is_meant_to_end else Tier.LONG_TERM)
    if step.carry_value is not None:
        _set_carry_value(entry, step.carry_value, "you set it")
    if tier:
        faded = entry.status is Status.ARCHIVED and entry.valid_to is None and entry.fades_after is not None
        if faded and tier is Tier.LONG_TERM and not entry.kind.is_meant_to_end:
            entry.status, entry.status_reason = Status.ACTIVE, ""
        entry.tier, entry.tier_reason, entry.fades_after = tier, _reason(effect), FADES_AFTER[tier]


def _set_carry_value(entry: Entry, value: float, reason: str) -> None:
    entry.carry_value, entry.reasons = value, entry.reasons | {"carry_value": (reason,)}


def _give_way(old: Entry, new: Entry, effect: Effect, verb: str) -> None:
    if old is new or old.status not in (Status.ACTIVE, Status.PROPOSED):
        return
    old.status, old.status_reason = Status.SUPERSEDED, f'{verb} "{shorten(new.text, 100)}"'
    old.superseded_by, old.valid_to = new.id, effect.time
    new.supersedes = (*new.supersedes, old.id)


def _is_path(file: str) -> bool:
    """Not once a forgotten word has been taken out of it."""
    try:
        return paths.is_entry(paths.writable(file))
    except InvalidError:
        return False
