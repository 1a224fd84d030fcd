"""The hand-overs that this machine's sessions can be given, for the views that show or dismiss one."""

from carryforward.hook import handover
from carryforward.hook.place import Place
from carryforward.hook.shapes import Piece
from carryforward.project import identity
from carryforward.project.workspace import Workspace


def named(space: Workspace, name: str) -> Piece | None:
    """None once it is dismissed, or its work has gone on."""
    return next((one for one in _pieces(space) if one["id"] == name and one["text"]), None)


def is_known(space: Workspace, name: str) -> bool:
    """Whether it is a hand-over's id, dismissed or not."""
    return any(one["id"] == name for one in _pieces(space))


def at_checkout(space: Workspace) -> Piece | None:
    """Whatever the current folder is. With no checkout, the latest."""
    if not (found := _pieces(space)):
        return None
    folder = identity.checkout(space.database, space.project)
    piece = handover.chosen(found, Place(str(folder)) if folder else None)
    return piece if piece and piece["text"] else None


def _pieces(space: Workspace) -> list[Piece]:
    """A team's server gives none."""
    return [] if space.database.access else handover.pieces(str(space.home), space.project.id)
