"""The review queue, and the log of changes."""

from starlette.responses import Response

from carryforward.edits import writing
from carryforward.entries.steps import Restore, Retire, Step
from carryforward.errors import CarryError
from carryforward.project import withheld
from carryforward.project.recording import RefusedError
from carryforward.review import approval, undo_log
from carryforward.store.access import ForbiddenError
from carryforward.text import one_line
from carryforward.web import diffs
from carryforward.web.visit import Visit

_PER_PAGE = 15


def queue(visit: Visit) -> Response:
    waiting = [*approval.proposals(visit.space), *approval.conflicts(visit.space.entries())]
    page, requests = visit.paged(waiting, _PER_PAGE), withheld.requests(visit.space)
    return visit.render("review.html", page=page, requests=requests, rows=diffs.rows, conflict_diff=_conflict_diff)


def _conflict_diff(conflict: approval.Conflict) -> str:
    sides = [*(("-", held) for held in conflict.held), ("+", conflict.challenger)]
    return "\n".join(f"{sign} {one_line(entry.text)}" for sign, entry in sides)


def answer(visit: Visit) -> Response:
    space, author, name = visit.space, visit.visitor.author, visit.part("id")
    match visit.form.get("answer"):
        case "approve":
            approval.approve(space, [name], author)
        case "edit":
            approval.edit(space, name, visit.form.get("text", ""), author)
        case "reject":
            approval.reject(space, [name], author)
            return visit.done("rejected", change=name)
        case _:
            raise CarryError("A proposal can be approved, edited or rejected.")
    return visit.done("approved")


def settle(visit: Visit) -> Response:
    """A conflict, by the later of its entries."""
    author, challenger = visit.visitor.author, visit.entry().id
    if not author.is_person:
        raise RefusedError("Only the person can settle a conflict.")
    if not visit.visitor.may_review:
        raise ForbiddenError("Settling a conflict needs the role review.")
    steps: dict[str, Step] = {"later": Restore(target=challenger), "held": Retire(target=challenger)}
    if not (step := steps.get(visit.form.get("answer", ""))):
        raise CarryError("Choose the held entry or the later one.")
    with writing.planning(visit.space, author) as plan:
        receipt = writing.submit(visit.space, plan, [step], author)
    return visit.done("settled", change=receipt.id)


def log(visit: Visit) -> Response:
    return visit.render("log.html", page=visit.paged(undo_log.every(visit.space)), rows=diffs.rows)


def undo(visit: Visit) -> Response:
    undo_log.undo(visit.space, visit.part("id"), visit.visitor.author)
    # The entry whose page this was may have come with the change, and gone with it.
    gone = visit.came_from.removeprefix("/entries/") not in {entry.id for entry in visit.space.entries()}
    return visit.done("undone", to="/" if visit.came_from.startswith("/entries/") and gone else "")
