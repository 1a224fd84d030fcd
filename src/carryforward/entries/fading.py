"""Entries that nothing uses move to the archive. Age is counted in sessions in which a person worked."""

from carryforward.entries.draft import Draft
from carryforward.kinds import Status, Tier
from carryforward.text import count

FADES_AFTER = {Tier.SCRATCH: 20, Tier.WORKING: 60, Tier.LONG_TERM: None}


def fade(draft: Draft, idle: int) -> None:
    """`idle` counts the sessions since it was last said, used, opened or restored. Any of those brings it back."""
    limit = FADES_AFTER[draft.tier]
    if draft.status in (Status.ACTIVE, Status.PROPOSED) and limit is not None and idle >= limit:
        # No end date: it did not stop being true.
        draft.status = Status.ARCHIVED
        unused = f"nothing has used it for {count(limit, 'session')}"
        draft.reason = "it ended with its task" if draft.tier is Tier.SCRATCH else unused
