"""`carry review`."""

from typing import TYPE_CHECKING

import typer

from carryforward.cli import authority, erasing
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import interactive, say, say_json
from carryforward.cli.views import paragraph
from carryforward.records.entry import Entry
from carryforward.records.forgetting import Request
from carryforward.records.kinds import Authority

if TYPE_CHECKING:
    from carryforward.pipeline.rulings import Conflict
    from carryforward.pipeline.workspace import Workspace


def command(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Settle conflicts between entries, and confirm what you asked to have forgotten."""
    from carryforward.pipeline import rulings, withheld

    asking = interactive() and authority.author() is Authority.PERSON
    with workspace(project) as space:
        conflicts, requests = rulings.conflicts(space.entries()), withheld.requests(space)
        if as_json:
            # Without their words, which are withheld.
            waiting = [{"id": request.id, "ref": request.span.ref} for request in requests]
            say_json({"conflicts": conflicts, "forget_requests": waiting})
            return
        for conflict in conflicts:
            _conflict(space, conflict, asking)
        for request in requests:
            _request(space, request, asking)
    if not conflicts and not requests:
        say("Nothing waits for review.")


def _conflict(space: "Workspace", conflict: "Conflict", asking: bool) -> None:
    from carryforward.pipeline import rulings

    new = conflict.challenger
    say((f"Conflict over {new.key}" if new.key else "Conflict", "yellow"))
    for held in conflict.held:
        _side("held ", held)
    _side("later", new)
    if not asking:
        say((f"  `carry restore {new.id}` takes the later one; `carry archive {new.id}` drops it.\n", "dim"))
    elif (answer := _ask("Keep the [h]eld one, take the [l]ater one, or [s]kip")) == "l":
        rulings.restore(space, new)
    elif answer == "h":
        rulings.archive(space, new)


def _request(space: "Workspace", request: Request, asking: bool) -> None:
    from carryforward.pipeline import forgetting

    say(("A request to forget", "yellow"), f", in {request.span.ref}. Its words are withheld until you settle it.")
    if not asking:
        say((f"  `carry forget {request.id}` erases them; `carry review` in a terminal can keep them.\n", "dim"))
        return
    plan = forgetting.of_requests(space, [request])
    erasing.show(plan)
    answer = _ask("[e]rase all of this for good, [k]eep it, or [s]kip")
    if answer == "e" and erasing.confirm_and_erase(space, plan, yes=True):
        erasing.report(plan)
    elif answer == "k":
        forgetting.decline(space, request)


def _side(label: str, entry: Entry) -> None:
    paragraph(entry.text, first=f"  {label}  {entry.id}  ")
    paragraph(f"{entry.authority}, {entry.provenance[0].ref}", "dim", " " * 9)


def _ask(question: str) -> str:
    return str(typer.prompt(question, default="s")).strip().lower()[:1]
