"""`carry forget`."""

from typing import Annotated

import typer

from carryforward.cli import erasing
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.errors import CarryError


def command(
    words: Annotated[str | None, typer.Argument(metavar="TEXT_OR_ID", help="Words, or an entry's id.")] = None,
    session: Annotated[str | None, typer.Option(metavar="REF", help="A whole session, by a ref or its id.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Erase words, an entry or a session for good, after showing what would go.

    With nothing named, erases what you asked in a conversation to have forgotten.
    """
    from carryforward.forget import forgetting, leftovers
    from carryforward.project import withheld

    if words is not None and session is not None:
        raise CarryError("Give either words or --session, not both.")
    with workspace(project) as space:
        if session is not None:
            plan = forgetting.of_session(space, session)
        elif words is not None:
            plan = forgetting.of_words(space, words)
        elif asked := withheld.requests(space):
            plan = forgetting.of_requests(space, asked)
        else:
            raise CarryError("No request to forget is waiting. Give the words, an entry's id, or --session.")
        if plan.empty:
            raise CarryError(
                f"Nothing in project {space.project.name} holds those words, or has that id. Whole words are matched."
            )
        if as_json:
            done = yes and erasing.confirm_and_erase(space, plan, yes=True)
            left = leftovers.search(space, plan) if done else []
            return say_json({"erased": done and not left, "left": left} | plan.shown())
        say("This would be erased.\n")
        erasing.show(plan)
        say()
        if erasing.confirm_and_erase(space, plan, yes=yes):
            return erasing.report(space, plan)
        return warn("Nothing was erased.")
