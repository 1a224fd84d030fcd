"""Whether an entry may go to a team. Only a model or the person clears one; rules can only keep it back."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from carryforward.claims.claim import Scope
from carryforward.claims.person import tells_of_oneself
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Entry, Sharing
from carryforward.entries.imported import is_imported
from carryforward.entries.steps import Add, Rate, Replace, Signed, Step, Support
from carryforward.kinds import Authority, Status, Tier
from carryforward.text import MARK
from carryforward.text.likeness import overlap

S = TypeVar("S", bound=Step)
_THE_SAME_POINT = 0.6


def decided(drafts: Drafts) -> Iterator[Signed]:
    for draft in drafts:
        if draft.cleared and draft.scope is Scope.PROJECT and MARK not in draft.cleared.text + draft.cleared.quote:
            yield Signed(step=Rate(target=draft.name, sharing=Sharing.CLEARED))
        elif draft.scope is not Scope.PROJECT:
            yield Signed(step=Rate(target=draft.name, sharing=Sharing.KEPT))
        elif draft.judged is Scope.PRIVATE or _is_of_oneself(draft):
            yield Signed(step=Rate(target=draft.name, sharing=Sharing.KEPT, scope=Scope.PRIVATE))


def with_the_persons_choice(steps: Sequence[S], entries: Sequence[Entry], held: Sequence[Draft]) -> tuple[S, ...]:
    """A model does not clear, as a new entry, a point that the person has kept from the team. They are asked again."""
    kept = [one for one in entries if "scope" in one.by_hand and not one.sharing.is_for_the_team]
    words = [text for one in kept for text in (one.text, *(span.quote for span in one.provenance))]
    ids = {name for one in kept for name in one.ids}
    names = {name for draft in held if not ids.isdisjoint(draft.names) for name in draft.names}
    doubted = {step.by for step in steps if isinstance(step, Replace) and step.target in names}
    for step in steps:
        if isinstance(step, Add) and step.quote:
            said = step.text, step.quote.span.quote
            doubted |= {step.target for text in said for other in words if overlap(text, other) >= _THE_SAME_POINT}
    return tuple(
        replace(step, scope=None)
        if isinstance(step, Add | Support) and step.target in doubted and step.scope is Scope.PROJECT
        else step
        for step in steps
    )


def is_to_be_asked(entry: Entry) -> bool:
    """It lasts, and nobody has said whose it is."""
    is_theirs = entry.is_backed and not (entry.held_a_secret or is_imported(entry))
    lasts = entry.status is Status.ACTIVE and entry.tier is not Tier.SCRATCH and entry.kept is not False
    return entry.sharing is Sharing.UNDECIDED and lasts and is_theirs


def _is_of_oneself(draft: Draft) -> bool:
    is_said = draft.tier is not Tier.SCRATCH and draft.authority is Authority.PERSON
    return is_said and tells_of_oneself(draft.text)
