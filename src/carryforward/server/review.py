"""What waits for review, the answers to it, and the log of changes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from carryforward.review import approval, conflicts, undo_log
from carryforward.review.approval import Proposal
from carryforward.review.conflicts import Choice, Conflict
from carryforward.review.undo_log import Logged
from carryforward.server.door import Caller
from carryforward.server.writes import Id

_CHOICES = {"approve": Choice.LATER, "reject": Choice.HELD, "keep_both": Choice.BOTH}


class Waiting(Struct):
    proposals: list[Proposal]
    conflicts: list[Conflict]


class Decision(Struct, forbid_unknown_fields=True):
    id: Annotated[Id, Meta(description="A proposal's, or that of a conflict's challenger.")]
    answer: Annotated[Literal["approve", "reject", "keep_both"], Meta(description="keep_both is for a conflict.")]


def waiting(caller: Caller) -> Waiting:
    """What waits for review."""
    return Waiting(approval.proposals(caller.space), conflicts.every(caller.space.entries()))


def decide(caller: Caller, body: Decision) -> Waiting:
    """Approves or rejects one thing, or keeps both sides of a conflict, and gives what still waits."""
    space, choice = caller.space, _CHOICES[body.answer]
    with space.lock():
        if choice is Choice.BOTH or any(one.challenger.id == body.id for one in conflicts.every(space.entries())):
            conflicts.settle(space, body.id, choice, caller.author)
        else:
            (approval.approve if body.answer == "approve" else approval.reject)(space, [body.id], caller.author)
    return waiting(caller)


def log(caller: Caller) -> list[Logged]:
    """Every deliberate change with its author, newest first."""
    return undo_log.every(caller.space)
