"""`carry brief`."""

from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import authority, model_pass
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.errors import CarryError

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace

_IN_JSON = ("text", "items", "omitted", "warning", "handover")


def command(
    dismiss: Annotated[
        bool, typer.Option("--dismiss", help="Stop telling sessions where the last work stopped, until there is more.")
    ] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print what the next session opens with."""
    from carryforward.recall import briefing

    with workspace(project) as space:
        if dismiss:
            _dismiss(space, as_json)
            return
        brief = briefing.opening(space, space.entries())
        if as_json:
            say_json({name: getattr(brief, name) for name in _IN_JSON})
            return
        if brief.text:
            say(brief.text)
        else:
            warn(f"Project {space.project.name} has nothing to carry yet. See `carry init` and `carry projects`.")
        if authority.person_is_there():
            model_pass.say_what_one_would_add(space)


def _dismiss(space: "Workspace", as_json: bool) -> None:
    from carryforward.edits import dismissing
    from carryforward.recall import handover

    text, name = handover.opening(space)
    if not name:
        others = " To dismiss another branch's, run this on that branch." if text else ""
        raise CarryError(f"There is no hand-over to dismiss here.{others}")
    receipt = dismissing.dismiss(space, name, authority.author(space, "command"))
    if as_json:
        say_json({"outcome": receipt.outcome, "id": receipt.id})
    elif receipt.outcome == "held":
        say(str(receipt))
    else:
        say(f"Dismissed the hand-over. {dismissing.next_session(space)}")
        say(f"`carry review --undo {receipt.id}` brings it back.")
