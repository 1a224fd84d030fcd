"""`carry why`."""

from typing import Annotated

import typer

from carryforward.cli import views
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say_json


def command(
    words: Annotated[list[str], typer.Argument(metavar="ID_OR_TEXT", help="An entry's id, a ref, or some words.")],
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Explain why something is in the brief, or is not."""
    from carryforward.recall.explain import explain

    with workspace(project) as space:
        found = explain(space, " ".join(words).strip())
    (say_json if as_json else views.explanation)(found)
