"""What the person has done to the brief by hand."""

from collections.abc import Collection, Mapping
from datetime import datetime

from msgspec import Struct

from carryforward.entries.entry import Entry
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Add, Amend, Keep, Replace, Retire, Step
from carryforward.kinds import Authority
from carryforward.store.records import Journal


class HandEdit(Struct, frozen=True):
    time: datetime
    what: str
    entry: Entry


def hand_edits(journal: Journal, by_id: Mapping[str, Entry], briefed: Collection[str]) -> list[HandEdit]:
    """Oldest first, without what was undone. A pin or a drop always counts; other changes only to `briefed` entries."""
    found: dict[tuple[datetime, str], HandEdit] = {}
    own = (one for one in Ledger(journal).effects if not one.write.by)  # the others came from a team's server
    for time, step in ((one.time, one.step) for one in own if one.authority is Authority.PERSON):
        if not (entry := by_id.get(step.target)) or not (what := _verb(step)):
            continue
        replaced = [by_id[name].id for name in step.replaces if name in by_id] if isinstance(step, Add) else []
        if isinstance(step, Keep) or any(name in briefed for name in (entry.id, *replaced)):
            # A line that is added and pinned in one go is one edit.
            found.setdefault((time, entry.id), HandEdit(time, what, entry))
    return sorted(found.values(), key=lambda edit: edit.time)


def _verb(step: Step) -> str:
    match step:
        case Keep(keep=True):
            return "pinned"
        case Keep(keep=False):
            return "dropped"
        case Retire() | Replace():
            return "archived"
        case Amend(text=str()):
            return "reworded"
        case Add():
            return "reworded" if step.replaces else "added"
    return ""
