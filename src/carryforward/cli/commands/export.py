"""`carry export`."""

from pathlib import Path
from typing import Annotated

import typer

from carryforward import repository
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import say
from carryforward.text import count


def command(
    path: Annotated[Path | None, typer.Argument(help="By default, AGENTS.md at the top of the repository.")] = None,
    agents_md: Annotated[bool, typer.Option("--agents-md", help="Write the brief into one marked block.")] = False,
    project: ProjectOption = None,
) -> None:
    """Write the brief into a file, for agents that have no hooks."""
    from carryforward.pipeline import instruction_files

    if not agents_md:
        raise typer.BadParameter("Say what to write: --agents-md.")
    path = path or repository.top(Path.cwd()) / "AGENTS.md"
    with workspace(project) as space:
        brief = instruction_files.export_brief(space, path)
    say(f"Wrote {count(len(brief.items), 'entry', 'entries')} to {path}. Run this again to bring it up to date.")
