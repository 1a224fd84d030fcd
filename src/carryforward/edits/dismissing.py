"""Dismisses a hand-over, and says what sessions get in its place."""

from carryforward.edits import writing
from carryforward.edits.writing import Receipt
from carryforward.entries.entry import PERSON, Author
from carryforward.entries.steps import Dismiss
from carryforward.errors import CarryError
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, handover, offered


def dismiss(space: Workspace, name: str, author: Author = PERSON) -> Receipt:
    """By the id of the one that was shown, so that later work is never dismissed unseen."""
    with writing.planning(space, author) as plan:
        if not (piece := offered.named(space, name)):
            raise CarryError("That hand-over was dismissed already, or its work has gone on. Nothing was changed.")
        return writing.submit(space, plan, [Dismiss(target=name, handover=piece["ref"])], author)


def next_session(space: Workspace) -> str:
    text, name = handover.opening(space)
    parts = ["the brief"] if briefing.brief(space, space.entries()).text else []
    if text:
        parts.append("the hand-over of other work" if name else "the names of other branches with unfinished work")
    if not parts:
        return "The next session gets nothing, as the brief is empty."
    return f"The next session gets {' and '.join(parts)}{'' if text else ' and no hand-over'}."
