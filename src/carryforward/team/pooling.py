"""A team's entries. Each person's sessions are folded apart, and only what is cleared goes into the team's fold.

So private words are never merged with a teammate's, replaced by them, or quoted in an entry that they read.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PureWindowsPath

from msgspec.structs import replace

from carryforward.claims.claim import Claim, Expiry, On, Scope
from carryforward.claims.classifying import claim_of
from carryforward.distill.rules import consequences, doubts, triggers
from carryforward.entries import places
from carryforward.entries.digest import Form, Statement
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Author, Entry, Sharing
from carryforward.entries.fold import fold, take
from carryforward.entries.steps import Actor, Add, Amend, Fade, Keep, Merge, Rate, Replace, Retire, Signed, Support
from carryforward.entries.writes import Write
from carryforward.kinds import Status
from carryforward.text import squash
from carryforward.text.terms import terms

_ENDED = "its author has since said otherwise, or it is over"
_FADED = "it went unused"


def entries(own: Mapping[str, Drafts], written: Sequence[Signed], waiting: Sequence[Write]) -> list[Entry]:
    """The team's, then each person's own. `written` has everybody's deliberate steps."""
    shared = [(person, draft) for person, drafts in own.items() for draft in drafts if _is_pooled(draft)]
    agreed = {one.step.target for one in written if isinstance(one.step, Amend) and one.step.seen}
    shared = [(person, draft if agreed.isdisjoint(draft.names) else _as_seen(draft)) for person, draft in shared]
    added = [step for person, draft in shared for step in _added(person, draft)]
    pool = fold([*added, *_open_steps(own, written, {name for _, draft in shared for name in draft.names})]).drafts
    sources = [draft for _, draft in shared]
    for steps in (
        _same_words(pool),
        _as_their_authors_have_them(pool, sources),
        consequences.twins(pool),
        doubts.proposed(pool, [write for write in waiting if write.private is False]),
        places.assigned(pool),
        triggers.derived(pool),
    ):
        take(pool, steps)
    found = {entry.id: replace(entry, sharing=Sharing.SHARED, scope=Scope.PROJECT) for entry in pool.entries()}
    for person, drafts in own.items():
        for entry in drafts.entries():
            if entry.id not in pool and not drafts[entry.id].withdrawn:
                found.setdefault(entry.id, replace(entry, owner=person))
    return list(found.values())


def _is_pooled(draft: Draft) -> bool:
    return draft.sharing is Sharing.CLEARED and draft.status is not Status.PROPOSED and not draft.held_a_secret


def _as_seen(draft: Draft) -> Draft:
    """The person agreed to some words. The triggers, folder and key that came with other words stay theirs."""
    assert draft.cleared
    text = draft.cleared.text
    statements = tuple(
        one if one.words.text == text else replace(one, step=Support(target=draft.name)) for one in draft.statements
    )
    as_first_said = (one for one in draft.statements if not (isinstance(one.step, Add) and one.step.replaces))
    is_reworded = all(one.words.text != text for one in as_first_said)
    return replace(draft, statements=statements, claim=claim_of(text) if is_reworded else draft.claim)


def _added(person: str, draft: Draft) -> Iterator[Signed]:
    """Built from the cleared words alone. Whatever is not named here stays with the person."""
    assert draft.cleared
    text, quote, lead = draft.cleared.text, draft.cleared.quote, draft.lead
    span = replace(next((one for one in draft.provenance if one.quote == quote), lead.words.span), quote=quote)
    if not span.by:  # a model's quote is as the laptop had it, with that machine's folders
        span = replace(span, by=person, source=f"{person}/{PureWindowsPath(span.source).name}")
    judged = [
        one.step for one in draft.statements if isinstance(one.step, Add | Support) and one.step.scope is Scope.PROJECT
    ]
    words = Statement(
        id=draft.id,
        event=lead.words.event,
        session=lead.words.session,
        position=lead.words.position,
        span=span,
        text=text,
        form=Form.SAID,
        kind=draft.kind,
        authority=lead.words.authority,
        lasting=1.0,
        terms=tuple(terms(text)),
        claim=_claim(draft.claim, f"{text} {quote}"),
    )
    step = Add(
        target=draft.name,
        text=text,
        kind=draft.kind,
        triggers=tuple(trigger for one in judged for trigger in one.triggers),
        guard=next((one.guard for one in judged if one.guard), None),
        file=next((one.file for one in judged if isinstance(one, Add)), ""),
    )
    author = Author(draft.authority, person, lead.author.door)
    # When it was first said, or saying it again would put it behind a teammate's rival.
    lead = replace(lead, time=draft.statements[0].time, place=draft.statements[0].place)
    yield replace(lead, step=step, statement=words, author=author, ref=span.ref, aliases=draft.names, passing=False)
    if draft.kept:
        yield Signed(
            step=Keep(target=draft.name, keep=True), author=Author(name=person), time=lead.time, place=lead.place
        )


def _claim(claim: Claim, words: str) -> Claim | None:
    """Its value may have been read from another sentence."""
    is_said = bool(claim.key) and squash(claim.value) in squash(words)
    named = tuple(old for old in claim.replaces if squash(old) in squash(words))
    return replace(claim, text="", until=None, replaces=named) if is_said else None


def _open_steps(own: Mapping[str, Drafts], written: Sequence[Signed], pooled: set[str]) -> Iterator[Signed]:
    """The changes that were made to an entry while the team had it. A guard and a scope are each person's own."""
    # A line that was taken back starts afresh when it is shared again.
    taken_back = {
        one.step.target: number
        for number, one in enumerate(written)
        if isinstance(one.step, Amend) and one.step.scope is Scope.PRIVATE
    }
    for signed in (one for number, one in enumerate(written) if number > taken_back.get(one.step.target, -1)):
        step = signed.step
        # An earlier release kept no record of that, but a teammate's entry could only be changed in the open.
        is_open = step.target not in own.get(signed.author.name, ()) if signed.private is None else not signed.private
        if isinstance(step, Add):
            ended = step.replaces if step.target in pooled else ()
            yield from (replace(signed, step=Replace(target=name, by=step.target), aliases=()) for name in ended)
        elif is_open and not (isinstance(step, Amend) and (step.scope or step.guard is not None)):
            yield signed


def _same_words(pool: Drafts) -> Iterator[Signed]:
    first: dict[str, str] = {}
    for draft in pool:
        if draft.status is Status.ACTIVE and (name := first.setdefault(squash(draft.text), draft.name)) != draft.name:
            yield Signed(step=Merge(target=draft.name, into=name), time=draft.latest.time)


def _as_their_authors_have_them(pool: Drafts, sources: Sequence[Draft]) -> Iterator[Signed]:
    """It ends once it has ended for all who said it. The words that ended it may be private, and are not given."""
    behind: dict[str, list[Draft]] = {}
    for source in sources:
        if source.name in pool:
            behind.setdefault(pool[source.name].name, []).append(source)
    for name, drafts in behind.items():
        best = max(drafts, key=lambda draft: (draft.is_open, draft.carry_value))
        reasons = ("it stands so in its author's own memory",)
        ends = tuple(end for end in best.expires_when if end.on is On.DATE or _is_a_cleared_branch(end, best))
        yield Signed(step=Rate(target=name, carry_value=best.carry_value, tier=best.tier, reasons=reasons))
        yield Signed(step=Rate(target=name, expires_when=ends, held_in=best.held_in, doubted_by=best.doubted_by))
        is_in_the_open = best.ended_by and best.ended_by.actor is Actor.PERSON and best.ended_by.private is False
        if best.is_open or not pool[name].is_open or (is_in_the_open and pool[name].restored):
            continue
        if best.superseded_by and best.superseded_by in pool:
            yield Signed(step=Replace(target=name, by=best.superseded_by), time=best.valid_to)
        elif best.valid_to:
            yield Signed(step=Retire(target=name, reason=_ENDED), time=best.valid_to)
        elif not pool[name].is_edited:
            yield Signed(step=Fade(target=name, reason=_FADED))


def _is_a_cleared_branch(end: Expiry, draft: Draft) -> bool:
    """Its name may have come with later, private words."""
    assert draft.cleared
    with_the_words = [one.claim.until for one in draft.statements if one.words.text == draft.cleared.text]
    return end.on is On.BRANCH and (end.value in draft.cleared.text or end in with_the_words)
