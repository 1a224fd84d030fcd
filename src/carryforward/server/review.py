"""What waits for review, the answers to it, and the log of changes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from carryforward.edits import writing
from carryforward.kinds import Status
from carryforward.review import approval, undo_log
from carryforward.review.approval import Conflict, Proposal
from carryforward.review.undo_log import Logged
from carryforward.server.door import Caller
from carryforward.server.writes import Id


class Waiting(Struct):
    proposals: list[Proposal]
    conflicts: list[Conflict]


class Decision(Struct, forbid_unknown_fields=True):
    id: Annotated[Id, Meta(description="A proposal's, or that of a conflict's challenger.")]
    answer: Literal["approve", "reject"]


def waiting(caller: Caller) -> Waiting:
    """What waits for review."""
    return Waiting(approval.proposals(caller.space), approval.conflicts(caller.space.entries()))


def decide(caller: Caller, body: Decision) -> Waiting:
    """Approves or rejects one thing, and gives what still waits."""
    space, approved = caller.space, body.answer == "approve"
    with space.lock():
        challenger = next((one for one in space.entries() if one.id == body.id and one.status is Status.PROPOSED), None)
        if challenger is None:
            (approval.approve if approved else approval.reject)(space, [body.id], caller.author)
        elif approved:
            writing.restore(space, challenger.id, caller.author)
        else:
            writing.retire(space, challenger.id, caller.author)
    return waiting(caller)


def log(caller: Caller) -> list[Logged]:
    """Every deliberate change with its author, newest first."""
    return undo_log.every(caller.space)
