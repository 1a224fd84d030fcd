"""Keeps a team's journal in step with its entries: the log must not tell what an entry no longer does."""

from collections.abc import Mapping, Sequence

import msgspec

from carryforward.entries.draft import Drafts
from carryforward.entries.entry import Entry, Sharing
from carryforward.entries.steps import Amend, Put, other_entry
from carryforward.entries.writes import Settled, Write
from carryforward.project.workspace import Workspace
from carryforward.store import journal


def follow(space: Workspace, entries: Sequence[Entry], own: Mapping[str, Drafts]) -> None:
    """A record of an entry that is somebody's own becomes its author's own. One of a withdrawn entry is deleted."""
    shared = {name for entry in entries if entry.sharing is Sharing.SHARED for name in entry.ids}
    unshared = {name for drafts in own.values() for draft in drafts for name in draft.names} - shared
    withdrawn = {
        (person, name) for person, drafts in own.items() for one in drafts if one.withdrawn for name in one.names
    }
    kinds = {kind.__name__: kind for kind in (Write, Settled)}
    with space.database.writing() as connection:
        for row in journal.since(connection, space.project, 0, kinds):
            change = msgspec.json.decode(row.body, type=kinds[row.type])
            assert isinstance(change, Write | Settled)
            steps = [step for step in change.steps if not isinstance(step, Put)]
            is_the_withdrawal = any(isinstance(step, Amend) and step.withdraws for step in steps)
            if steps and not is_the_withdrawal and all((change.by, step.target) in withdrawn for step in change.steps):
                journal.rewrite(connection, row.seq, None)
            elif row.owner is None and any({step.target, other_entry(step)} & unshared for step in steps):
                journal.hide(connection, row.seq, change.by)
