"""`carry export`."""

from pathlib import Path
from typing import Annotated

import typer

from carryforward import repository
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import say
from carryforward.text import count


def command(
    context: typer.Context,
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="PATH", help="A new folder. With --agents-md a file: by default, the repository's AGENTS.md."
        ),
    ] = None,
    agents_md: Annotated[bool, typer.Option("--agents-md", help="Write the brief into one marked block.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Every project, each in a folder of its own.")] = False,
    project: ProjectOption = None,
) -> None:
    """Write this project's whole memory as plain files; or only the brief, for agents that have no hooks."""
    from carryforward.recall.export_brief import export_brief
    from carryforward.upkeep import bundles

    if agents_md and every:
        context.fail("Give --agents-md or --all, not both: a brief is one project's.")
    if not agents_md:
        if not path:
            context.fail("Name a new folder for the whole memory, or give --agents-md.")
        with workspace(project) as space:
            moved = (bundles.export_all if every else bundles.export)(space, path)
        say(f"Wrote {moved} to {path}. `carry import` reads it back.")
        return
    path = path or repository.top(Path.cwd()) / "AGENTS.md"
    with workspace(project) as space:
        brief = export_brief(space, path)
    say(f"Wrote {count(len(brief.items), 'entry', 'entries')} to {path}. Run this again to bring it up to date.")
