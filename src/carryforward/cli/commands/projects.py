"""`carry projects`."""

from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.text import count, one_line

command = typer.Typer()
Name = Annotated[str | None, typer.Argument(metavar="NAME", help="By default, this folder's project.")]


@command.callback(invoke_without_command=True)
def overview(context: typer.Context, project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """List, merge and exclude projects."""
    context.obj = project
    if context.invoked_subcommand:
        return
    from carryforward.upkeep import projects

    with workspace(project) as space:
        found = projects.overview(space)
    if as_json:
        say_json(found)
        return
    for row in found:
        size = f"  {count(row.sessions, 'session')}, {count(row.entries, 'entry', 'entries')}"
        say("* " if row.current else "  ", (one_line(row.name), "bold"), size, (", excluded" * row.excluded, "yellow"))
        if row.folders:
            more = f" and {len(row.folders) - 1} more" if row.folders[1:] else ""
            say((f"    {one_line(row.folders[0])}{more}", "dim"))
    if not found:
        warn("No project holds anything yet. Run `carry init` in a repository.")


@command.command()
def merge(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The project that goes.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The project that stays.")],
) -> None:
    """Move one project's sessions, edits and folders into another. This cannot be undone."""
    from carryforward.upkeep import projects

    require_person("merge projects")
    with workspace(None) as space:
        projects.merge(projects.existing(space, source), projects.existing(space, target))
    say(f"Project {source} is now part of {target}.")


@command.command()
def exclude(context: typer.Context, name: Name = None) -> None:
    """Take in no more of a project's sessions. What is stored stays."""
    say(f"Project {_set_excluded(name or context.obj, True)} is excluded: none of its sessions will be taken in.")


@command.command()
def include(context: typer.Context, name: Name = None) -> None:
    """Undo `exclude`."""
    require_person("include a project that they excluded")
    say(f"Project {_set_excluded(name or context.obj, False)} is included. `carry ingest` reads what was skipped.")


def _set_excluded(name: str | None, excluded: bool) -> str:
    from carryforward.upkeep import projects

    with workspace(None) as here:
        space = projects.existing(here, name) if name else here
        projects.set_excluded(space, excluded)
    return space.project.name
