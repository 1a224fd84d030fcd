"""The review queue, and the log of changes."""

from starlette.responses import Response

from carryforward.entries.entry import Entry
from carryforward.errors import CarryError
from carryforward.kinds import Status
from carryforward.project import withheld
from carryforward.recall.brief import left_out_in_doubt
from carryforward.review import approval, conflicts, undo_log
from carryforward.store.access import ForbiddenError
from carryforward.text import one_line
from carryforward.web import diffs
from carryforward.web.visit import NotFoundError, Visit

_PER_PAGE = 15


def queue(visit: Visit) -> Response:
    entries = visit.space.entries()
    waiting = [*approval.proposals(visit.space), *conflicts.every(entries), *visit.undecided(entries)]
    return visit.render(
        "review.html",
        page=visit.paged(waiting, _PER_PAGE),
        doubts=left_out_in_doubt(entries),
        requests=withheld.requests(visit.space),
        proposed_guards=0 if visit.on_a_server else sum(not entry.guard for entry in _guarded(entries)),
        rows=diffs.rows,
        conflict_diff=_conflict_diff,
    )


def guards(visit: Visit) -> Response:
    visit.require_a_laptop("Guards")
    return visit.render("guards.html", page=visit.paged(_guarded(visit.space.entries()), _PER_PAGE))


def _guarded(entries: list[Entry]) -> list[Entry]:
    """Those that are on, then the proposals for what was said most often."""
    found = (one for one in entries if one.status is Status.ACTIVE and (one.guard or one.proposed_guard))
    return sorted(found, key=lambda one: (not one.guard, -one.said_in))


def _conflict_diff(conflict: conflicts.Conflict) -> str:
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
    return visit.done("approved", about=undo_log.named(space, name).targets)


def settle(visit: Visit) -> Response:
    """A conflict, by the later of its entries."""
    if not visit.visitor.may_review:
        raise ForbiddenError("Settling a conflict needs the role review.")
    if (answer := visit.form.get("answer", "")) not in tuple(conflicts.Choice):
        raise CarryError("Choose the held entry, the later one, or both.")
    sides = conflicts.named(visit.space.entries(), visit.part("id")).sides
    receipt = conflicts.settle(visit.space, visit.part("id"), conflicts.Choice(answer), visit.visitor.author)
    return visit.done("settled", change=receipt.id, about=[entry.id for entry in sides])


def log(visit: Visit) -> Response:
    """With `only`, the change that an entry cites as its source."""
    only = visit.asked("only")
    changes = [change for change in undo_log.every(visit.space) if only in ("", change.id)]
    if only and not changes:
        raise NotFoundError("That change is not in your log. Its author made it in private, or it has been forgotten.")
    return visit.render("log.html", page=visit.paged(changes), only=only, rows=diffs.rows)


def undo(visit: Visit) -> Response:
    change = undo_log.undo(visit.space, visit.part("id"), visit.visitor.author)
    # The entry whose page this was may have come with the change, and gone with it.
    gone = visit.came_from.removeprefix("/entries/") not in {entry.id for entry in visit.space.entries()}
    return visit.done(
        "undone", about=change.targets, to="/" if visit.came_from.startswith("/entries/") and gone else ""
    )
