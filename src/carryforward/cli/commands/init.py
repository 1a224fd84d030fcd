"""`carry init`."""

from pathlib import Path
from typing import Annotated

import typer

from carryforward.cli.options import ProjectOption, workspace


def command(
    project: ProjectOption = None,
    ask: Annotated[bool, typer.Option("--ask", help="Ask again whether a model may read your sessions.")] = False,
) -> None:
    """Read this repository's history from your agents, and show its brief.

    With --project, this folder belongs to that project from now on.
    """
    from carryforward.cli import first_run
    from carryforward.upkeep.projects import link

    with workspace(project) as space:
        if project:
            link(space, Path.cwd())
        first_run.run(space, ask_again=ask)
