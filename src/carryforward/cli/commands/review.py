"""`carry review`."""

from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import authority, erasing, reviewing
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import interactive, say, say_json
from carryforward.cli.views import paragraph
from carryforward.records.entry import Entry
from carryforward.records.errors import CarryError
from carryforward.records.forgetting import Request
from carryforward.records.kinds import Authority

if TYPE_CHECKING:
    from carryforward.pipeline.workspace import Workspace
    from carryforward.pipeline.writes.rulings import Conflict

_NOTHING = "Nothing waits for review."


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Proposals, or lines of the log.")
    ] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Approve them.")] = False,
    edit: Annotated[bool, typer.Option("--edit", help="Open each in your editor, and approve your version.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Reject them for good.")] = False,
    every: Annotated[bool, typer.Option("--all", help="All proposals that wait, in place of ids.")] = False,
    log: Annotated[bool, typer.Option("--log", help="List every change, newest first.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back these changes of the log.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Approve, edit or reject what was proposed; settle conflicts and requests to forget; undo any change."""
    flags = {"approve": approve, "edit": edit, "reject": reject, "undo": undo, "log": log}
    action, *others = [name for name, given in flags.items() if given] or [""]
    if others:
        raise typer.BadParameter(f"Give --{action} or --{others[0]}, not both.")
    acting = action not in ("", "log")
    if acting:
        authority.require_person(f"{action} a change to the memory")
        if bool(names) == every or (undo and every):
            raise typer.BadParameter("Give ids." if undo else "Give either ids or --all.")
    with workspace(project) as space:
        if acting:
            _act(space, action, names or [], as_json)
        elif log or names:
            _log(space, names or [], as_json)
        else:
            _queue(space, as_json)


def _act(space: "Workspace", action: str, names: list[str], as_json: bool) -> None:
    from carryforward.pipeline.writes import approval, undo_log

    names = [undo_log.named(space, name).id for name in names] or [one.id for one in approval.proposals(space)]
    if action in ("approve", "reject"):
        (approval.approve if action == "approve" else approval.reject)(space, names)
    for name in names:
        if action == "undo":
            undo_log.undo(space, name)
        elif action == "edit":
            shown = next((one for one in approval.proposals(space) if one.id == name and one.text), None)
            if not shown:
                raise CarryError(f"{name} is not a waiting proposal with words to edit.")
            reviewing.edit(space, shown, asking=interactive())
    changes = [change for change in undo_log.every(space) if change.id in names]
    if as_json:
        return say_json(changes)
    for change in changes:
        reviewing.log_line(change)
    return None if changes else say(_NOTHING)


def _log(space: "Workspace", names: list[str], as_json: bool) -> None:
    from carryforward.pipeline.writes import undo_log

    changes = [undo_log.named(space, name) for name in names] or undo_log.every(space)
    if as_json:
        return say_json(changes)
    for change in changes:
        reviewing.log_line(change)
        reviewing.diff(change.diff if names else "")
    return None if changes else say("Nothing has been changed by hand or by an agent yet.")


def _queue(space: "Workspace", as_json: bool) -> None:
    from carryforward.pipeline.forget import withheld
    from carryforward.pipeline.writes import approval, rulings

    asking = interactive() and authority.author() is Authority.PERSON
    proposals, conflicts, requests = (
        approval.proposals(space),
        rulings.conflicts(space.entries()),
        withheld.requests(space),
    )
    if as_json:
        # Without their words, which are withheld.
        waiting = [{"id": request.id, "ref": request.span.ref} for request in requests]
        say_json({"proposals": proposals, "conflicts": conflicts, "forget_requests": waiting})
        return
    if asking and not reviewing.go_through(space, proposals):
        return
    if proposals and not asking:
        for proposal in proposals:
            reviewing.proposal(proposal)
        say(("`carry review --approve ID` takes one, as do --edit and --reject; --all stands for every one.\n", "dim"))
    for conflict in conflicts:
        _conflict(space, conflict, asking)
    for request in requests:
        _request(space, request, asking)
    if not (proposals or conflicts or requests):
        say(_NOTHING)


def _conflict(space: "Workspace", conflict: "Conflict", asking: bool) -> None:
    from carryforward.pipeline.writes import rulings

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
    from carryforward.pipeline.forget import forgetting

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
