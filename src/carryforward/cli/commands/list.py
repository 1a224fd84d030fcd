"""`carry list`."""

from typing import Annotated

import typer

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.records.kinds import Kind, Status
from carryforward.text import one_line


def command(
    kind: Annotated[Kind | None, typer.Option(help="Only this kind.")] = None,
    status: Annotated[Status, typer.Option(help="Only this status.")] = Status.ACTIVE,
    every: Annotated[bool, typer.Option("--all", help="Entries of every status.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List entries, highest carry value first."""
    with workspace(project) as space:
        entries = [e for e in space.entries() if (every or e.status is status) and kind in (None, e.kind)]
    if as_json:
        say_json(entries)
        return
    for entry in entries:
        mark = "" if entry.status is Status.ACTIVE else f"[{entry.status}] "
        say((entry.id, "cyan"), (f"  {entry.carry_value:.1f}  {entry.kind:<10}  {mark}", "dim"), one_line(entry.text))
    if not entries:
        warn(f"Project {space.project.name} has no such entries.")
