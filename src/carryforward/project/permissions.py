"""What a token may put in the journal, and which records teammates may read."""

from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.claims.claim import Scope
from carryforward.entries.requests import Declined
from carryforward.entries.steps import Add, Amend, Put, Restore, Step, other_entry
from carryforward.entries.writes import Settled, Undone, Witnessed, Write
from carryforward.kinds import Authority
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import entry_rows
from carryforward.store import access
from carryforward.store.access import Access, ForbiddenError, Role
from carryforward.store.records import C, Change, Opened
from carryforward.store.rows import Project
from carryforward.store.usage import NoteDelivered, NoteRewarded

# Left behind by reading. They are not worth a consolidation of their own.
TRACES_OF_READING = (NoteDelivered, NoteRewarded, Opened)
# What the whole team reads. Every other record is its author's alone.
OF_THE_TEAM = (Write, Settled, Undone, Witnessed)
_APPROVALS = (Settled, Undone)
_A_PERSONS_WORD = (Declined, Tombstone)


def signed(change: C, caller: Access) -> C:
    """With the token's name and authority, whatever the record claims. Every door's writes come through here."""
    approves = isinstance(change, _APPROVALS) or (
        isinstance(change, Write) and not change.held and any(isinstance(step, Restore) for step in change.steps)
    )
    needed = Role.REVIEW if approves else Role.READ if isinstance(change, TRACES_OF_READING) else Role.WRITE
    if caller.agent and (approves or isinstance(change, _A_PERSONS_WORD)):
        raise ForbiddenError("This needs a person's token, and this one is an agent's.")
    if not caller.role.covers(needed):
        raise ForbiddenError(f"This needs the role {needed}, and the token has {caller.role}.")
    author = Authority.AGENT if caller.agent and change.author.has_person else change.author
    if isinstance(change, Write) and change.door == "mcp":  # there an agent is asked for the person's own words
        change = replace(change, because="")
    return replace(change, by=caller.person, author=author)


def is_private(connection: Connection, project: Project, change: Change) -> bool:
    """Worked out in a memory of one's own too, which may be connected to a team later."""
    if not isinstance(change, Write | Settled):
        return not isinstance(change, OF_THE_TEAM)
    if isinstance(change, Write) and change.private is not None:
        return change.private
    if isinstance(change, Write) and not (change.held or change.author.has_person or access.of(connection)):
        return True  # nobody has seen what a laptop's agent wrote here
    shared = entry_rows.for_the_team(connection, project)
    shared |= {step.target for step in change.steps if isinstance(step, Add) and step.scope is Scope.PROJECT}
    return not all(_is_for_the_team(step, shared) for step in change.steps)


def _is_for_the_team(step: Step, shared: set[str]) -> bool:
    if isinstance(step, Amend) and (step.scope or step.guard is not None):
        return False
    named = {step.target, other_entry(step), *(step.replaces if isinstance(step, Add) else ())} - {""}
    return isinstance(step, Put) or named <= shared
