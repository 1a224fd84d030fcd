"""Replacements among entries that no key fits."""

from collections.abc import Sequence

from carryforward.lifecycle.draft import Draft
from carryforward.records.kinds import Kind, Status


def follow_model(drafts: Sequence[Draft], by_statement: dict[str, Draft]) -> None:
    """A model's word that a point was replaced or closed holds under the same rules as our own."""
    for old in drafts:
        point = old.best.point
        new = by_statement.get(point.replaced_by or "")
        if not old.active:
            continue
        if new and new is not old and new.said[-1].moment > old.said[-1].moment:
            if new.rank >= old.rank:
                old.give_way(new, new.said[-1])
            elif new.active:
                old.doubt(new)
                new.status, new.reason = Status.PROPOSED, "it contradicts an entry of higher authority"
        elif point.closed and old.kind in (Kind.OPEN_LOOP, Kind.VOLATILE):
            old.end(Status.ARCHIVED, "a model found that it was finished", None)


def find(drafts: Sequence[Draft]) -> None:
    pass
