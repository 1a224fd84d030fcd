"""`carry review`."""

from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import authority, reviewing
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import interactive, say, say_json
from carryforward.errors import CarryError
from carryforward.kinds import Authority
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace

_NOTHING = "Nothing waits for review."


def command(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="ID", help="Proposals, conflicts or changes.")] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Approve them.")] = False,
    edit: Annotated[bool, typer.Option("--edit", help="Open each in your editor, and approve your version.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Reject them for good.")] = False,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="Keep both sides of these conflicts.")] = False,
    every: Annotated[bool, typer.Option("--all", help="All proposals that wait, in place of ids.")] = False,
    log: Annotated[bool, typer.Option("--log", help="List every change, newest first.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back these changes of the log.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Approve, edit or reject what was proposed; settle conflicts and requests to forget; undo any change."""
    flags = {"approve": approve, "edit": edit, "reject": reject, "keep-both": keep_both, "undo": undo, "log": log}
    action, *others = [name for name, given in flags.items() if given] or [""]
    if others:
        context.fail(f"Give --{action} or --{others[0]}, not both.")
    acting = action not in ("", "log")
    if acting:
        authority.require_person("settle a conflict" if keep_both else f"{action} a change to the memory")
        if bool(names) == every or ((undo or keep_both) and every):
            context.fail("Give ids." if undo or keep_both else "Give either ids or --all.")
    with workspace(project) as space:
        if acting:
            _act(space, action, names or [], as_json)
            reviewing.stays_here(space)
        elif log or names:
            _log(space, names or [], as_json)
        else:
            _queue(space, as_json)


def _act(space: "Workspace", action: str, names: list[str], as_json: bool) -> None:
    from carryforward.review import approval, conflicts, undo_log

    if action == "keep-both":
        names = [conflicts.settle(space, name, conflicts.Choice.BOTH).id for name in names]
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
    from carryforward.review import undo_log

    changes = [undo_log.named(space, name) for name in names] or undo_log.every(space)
    if as_json:
        return say_json(changes)
    for change in changes:
        reviewing.log_line(change)
        reviewing.diff(change.diff if names else "")
    return None if changes else say("Nothing has been changed by hand or by an agent yet.")


def _queue(space: "Workspace", as_json: bool) -> None:
    from carryforward.project import withheld
    from carryforward.recall.brief import left_out_in_doubt
    from carryforward.review import approval, conflicts

    asking = interactive() and authority.current() is Authority.PERSON
    proposals, disputes, requests = (
        approval.proposals(space),
        conflicts.every(space.entries()),
        withheld.requests(space),
    )
    doubts = left_out_in_doubt(space.entries())
    if as_json:
        # Without their words, which are withheld.
        waiting = [{"id": request.id, "ref": request.span.ref} for request in requests]
        say_json({"proposals": proposals, "conflicts": disputes, "forget_requests": waiting, "doubts": doubts})
        return
    if asking and (proposals or disputes):
        reviewing.stays_here(space)
    if asking and not reviewing.go_through(space, proposals):
        return
    if proposals and not asking:
        for proposal in proposals:
            reviewing.proposal(proposal)
        say(("`carry review --approve ID` takes one, as do --edit and --reject; --all stands for every one.\n", "dim"))
    for conflict in disputes:
        reviewing.settle_conflict(space, conflict, asking=asking)
    for entry in doubts:
        reviewing.settle_doubt(space, entry, asking=asking)
    for request in requests:
        reviewing.settle_request(space, request, asking=asking)
    is_undecided = _sharing(space, asking=asking)
    if guards := [entry for entry in space.entries() if entry.proposed_guard and entry.status == "active"]:
        say(f"The model proposes a guard for {count(len(guards), 'rule')}. `carry guard` lists them.")
    elif not (proposals or disputes or doubts or requests or is_undecided):
        say(_NOTHING)


def _sharing(space: "Workspace", *, asking: bool) -> bool:
    """Whether any line waits for the person to say if their team gets it."""
    from carryforward.cli.sharing import Choice

    member, entries = space.member(), [entry for entry in space.entries() if not entry.sharing.is_for_the_team]
    if not (member and member.role != "read" and (choice := Choice(space, entries)).undecided):
        return False
    choice.show()
    if asking:
        choice.ask()
        choice.keep_the_rest()
        choice.save()
    else:
        say(("`carry edit ID --scope project` shares one, and `--scope private` keeps it yours.\n", "dim"))
    return True
