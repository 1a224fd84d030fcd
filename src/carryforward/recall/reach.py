"""Who gets an entry, in words."""

from carryforward.claims.claim import Scope
from carryforward.entries.entry import Entry, Sharing
from carryforward.project.workspace import Workspace
from carryforward.store.access import Role

ONLY_READS = "This laptop's token may only read, so the change stays here. The team will not get it."


def only_reads(space: Workspace) -> bool:
    return (member := space.member()) is not None and member.role is Role.READ


def of_a_change(space: Workspace, entry: Entry | None, *, is_a_file: bool = False) -> str:
    if entry and entry.scope is Scope.USER:
        return "It is about you, so this goes for all your projects."
    if only_reads(space):
        return ONLY_READS
    if not space.has_a_team:
        return "It is private: it is never shared or exported." if entry and entry.scope is Scope.PRIVATE else ""
    if is_a_file or (entry and entry.sharing.is_for_the_team):
        return "Your team gets it too."
    if entry and entry.sharing is Sharing.UNDECIDED:
        return f"Only you get it. `carry edit {entry.id} --scope project` shares it with your team."
    return "It is private: only you get it." if entry else ""
