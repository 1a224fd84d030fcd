"""The team's entries beside one person's own, as that person is given them."""

from collections.abc import Sequence

from msgspec.structs import replace

from carryforward.claims.claim import Scope, related
from carryforward.entries.entry import Entry, Sharing
from carryforward.kinds import Status
from carryforward.text import shorten


def of(entries: Sequence[Entry]) -> list[Entry]:
    """Here the project's scope means the team's. Where a private choice rivals the team's, the later one holds."""
    active = [entry for entry in entries if entry.key and entry.status is Status.ACTIVE and entry.said]
    teams: dict[str | None, list[Entry]] = {}
    for entry in active:
        if entry.sharing is Sharing.SHARED:
            teams.setdefault(entry.key, []).append(entry)
    ended = {}
    for own in (entry for entry in active if not entry.sharing.is_for_the_team and entry.authority.has_person):
        for other in teams.get(own.key, ()):
            if own.holds_one and other.holds_one and not related(own.value, other.value):
                old, new = sorted((own, other), key=lambda entry: str(entry.said))
                reason = f'for you it was replaced by "{shorten(new.text, 100)}"'
                ended[old.id] = replace(old, status=Status.SUPERSEDED, superseded_by=new.id, status_reason=reason)
    return [_scoped(ended.get(entry.id, entry)) for entry in entries]


def _scoped(entry: Entry) -> Entry:
    is_theirs = entry.scope is Scope.PROJECT and not entry.sharing.is_for_the_team
    return replace(entry, scope=Scope.PRIVATE) if is_theirs else entry
