"""Whether an entry may go to a team. Only a model or the person clears one; rules can only keep it back."""

from collections.abc import Iterator

from carryforward.claims.claim import Scope
from carryforward.claims.person import tells_of_oneself
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Entry, Sharing
from carryforward.entries.imported import is_imported
from carryforward.entries.steps import Rate, Signed
from carryforward.kinds import Authority, Status, Tier
from carryforward.text import MARK


def decided(drafts: Drafts) -> Iterator[Signed]:
    for draft in drafts:
        if draft.cleared and draft.scope is Scope.PROJECT and MARK not in draft.cleared.text + draft.cleared.quote:
            yield Signed(step=Rate(target=draft.name, sharing=Sharing.CLEARED))
        elif draft.scope is not Scope.PROJECT:
            yield Signed(step=Rate(target=draft.name, sharing=Sharing.KEPT))
        elif draft.judged is Scope.PRIVATE or _is_of_oneself(draft):
            yield Signed(step=Rate(target=draft.name, sharing=Sharing.KEPT, scope=Scope.PRIVATE))


def is_to_be_asked(entry: Entry) -> bool:
    """It lasts, and nobody has said whose it is."""
    is_theirs = entry.is_backed and not (entry.held_a_secret or is_imported(entry))
    lasts = entry.status is Status.ACTIVE and entry.tier is not Tier.SCRATCH and entry.kept is not False
    return entry.sharing is Sharing.UNDECIDED and lasts and is_theirs


def _is_of_oneself(draft: Draft) -> bool:
    is_said = draft.tier is not Tier.SCRATCH and draft.authority is Authority.PERSON
    return is_said and tells_of_oneself(draft.text)
