"""Changes to entries and to the hand-over. Each goes through the gate, with the visitor's authority."""

from starlette.responses import Response

from carryforward.claims.claim import Scope
from carryforward.edits import dismissing, guarding, scoping, writing
from carryforward.edits.writing import Receipt
from carryforward.errors import CarryError
from carryforward.project import lookup
from carryforward.text import fingerprint, one_line
from carryforward.web.visit import Visit

_KEEPING = {"pinned": True, "dropped": False, "released": None}


def add(visit: Visit) -> Response:
    form, author = visit.form, visit.visitor.author
    chosen = _scope(visit) if form.get("scope") else None
    receipt = writing.remember(
        visit.space, form.get("text", ""), author, kind=form.get("kind", ""), pin=True, scope=chosen
    )
    return _answer(visit, receipt, "saved")


def keep(visit: Visit) -> Response:
    if (choice := visit.form.get("keep", "")) not in _KEEPING:
        raise CarryError(f"An entry can be {', '.join(_KEEPING)}.")
    return _answer(visit, writing.keep(visit.space, visit.entry().id, _KEEPING[choice], visit.visitor.author), choice)


def reword(visit: Visit) -> Response:
    entry = visit.entry()
    if visit.form.get("seen") != fingerprint(entry.text) or entry.superseded_by:
        now = lookup.named(visit.space, entry.superseded_by).text if entry.superseded_by else entry.text
        raise CarryError(f'This line changed while you were editing it. It now reads: "{now}"')
    receipt = writing.reword(visit.space, entry.id, visit.form.get("text", ""), visit.visitor.author)
    return _answer(visit, receipt, "saved")


def triggers(visit: Visit) -> Response:
    """Only a list that was changed becomes the person's own. The other goes on being derived."""
    entry = visit.entry()
    bring, never = (_listed(visit.form.get(name, "")) for name in ("bring_when", "do_not_bring_when"))
    receipt = writing.set_triggers(
        visit.space,
        entry.id,
        None if bring == (entry.bring_when if "bring_when" in entry.by_hand else ()) else bring,
        None if never == entry.do_not_bring_when else never,
        visit.visitor.author,
    )
    return _answer(visit, receipt, "cued")


def scope(visit: Visit) -> Response:
    """A share needs the stamp of the words that the page showed."""
    wanted = _scope(visit)
    seen = visit.form.get("seen") or "none" if wanted is Scope.PROJECT else ""
    return _answer(
        visit, scoping.move(visit.space, [visit.entry().id], wanted, visit.visitor.author, seen=seen), "saved"
    )


def guard(visit: Visit) -> Response:
    """With both lists empty it goes off, or its proposal is declined."""
    visit.require_a_laptop("Guards")
    space, name, author = visit.space, visit.entry().id, visit.visitor.author
    edits, runs = (_listed(visit.form.get(field, "")) for field in ("edits", "runs"))
    if visit.form.get("off") or not (edits or runs):
        return _answer(visit, guarding.turn_off(space, name, author), "guarded")
    return _answer(visit, guarding.turn_on(space, name, edits, runs, author), "guarded")


def archive(visit: Visit) -> Response:
    return _answer(visit, writing.retire(visit.space, visit.entry().id, visit.visitor.author), "archived")


def restore(visit: Visit) -> Response:
    return _answer(visit, writing.restore(visit.space, visit.entry().id, visit.visitor.author), "restored")


def dismiss(visit: Visit) -> Response:
    receipt = dismissing.dismiss(visit.space, visit.part("id"), visit.visitor.author)
    return visit.done("held") if receipt.outcome == "held" else visit.done("dismissed", change=receipt.id)


def _scope(visit: Visit) -> Scope:
    choices = {one.value: one for one in Scope if not (one is Scope.USER and visit.on_a_server)}
    if not (found := choices.get(visit.form.get("scope", ""))):
        raise CarryError(f"The scope can be {', '.join(choices)}.")
    return found


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, text.replace("\n", ",").split(",")))))


def _answer(visit: Visit, receipt: Receipt, what: str) -> Response:
    if receipt.outcome == "held":
        return visit.done(receipt.outcome)
    entry = receipt.entry.id if receipt.entry else visit.part("id")
    # New words may have made a new entry, whose page takes the place of the old one's.
    moved = entry and visit.came_from == f"/entries/{visit.part('id')}"
    return visit.done(what, change=receipt.id, about=[entry], to=f"/entries/{entry}" if moved else "")
