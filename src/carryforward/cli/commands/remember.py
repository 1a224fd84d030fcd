"""`carry remember`."""

from typing import Annotated

import typer

from carryforward.cli import authority
from carryforward.cli.options import JsonOption, ProjectOption, ScopeOption, workspace
from carryforward.cli.output import say, say_json
from carryforward.errors import InvalidError
from carryforward.kinds import Kind

_EXAMPLE = 'carry remember --kind fact --key staging.port --folder project/releases "Staging listens on 6432."'


def command(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="One thing, with its reason.")],
    kind: Annotated[str, typer.Option(help=f"{', '.join(Kind)}; or instruction, for a line of AGENTS.md.")] = "",
    key: Annotated[str, typer.Option(help="entity.attribute. It replaces what that key holds.")] = "",
    folder: Annotated[str, typer.Option(help="Its domain/topic/subtopic under knowledge/.")] = "",
    replaces: Annotated[list[str] | None, typer.Option(metavar="ID", help="An entry that it ends.")] = None,
    scope: ScopeOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep one thing for later sessions. Run by an agent, it has the agent's authority."""
    from carryforward.edits import writing

    with workspace(project) as space:
        author = authority.author(space, "remember")
        try:
            receipt = writing.remember(
                space, " ".join(text), author, kind=kind, key=key, folder=folder, replaces=replaces or (), scope=scope
            )
        except InvalidError as error:
            raise InvalidError(error.field, error.cause, "" if error.field == "scope" else _EXAMPLE) from None
    if as_json:
        say_json(receipt)
    else:
        say(str(receipt))
