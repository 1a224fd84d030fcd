"""`carry list`."""

from typing import Annotated

import typer

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.entries.entry import Entry
from carryforward.kinds import Kind, Status
from carryforward.text import count, one_line


def command(
    kind: Annotated[Kind | None, typer.Option(help="Only this kind.")] = None,
    status: Annotated[Status, typer.Option(help="Only this status.")] = Status.ACTIVE,
    every: Annotated[bool, typer.Option("--all", help="Entries of every status.")] = False,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Those that held at the end of this day.")] = None,
    unkeyed: Annotated[bool, typer.Option("--unkeyed", help="Only those that no key fits.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List entries, highest carry value first."""
    from carryforward.entries.timeline import held_on
    from carryforward.transcripts.times import typed_day

    day = typed_day(as_of) if as_of is not None else None
    with workspace(project) as space:
        stored = space.entries()
    entries = [
        entry
        for entry in stored
        if (held_on(entry, day) if day else every or entry.status is status)
        and kind in (None, entry.kind)
        and not (unkeyed and entry.key)
    ]
    if as_json:
        say_json(entries)
        return
    for entry in entries:
        details = f"  {entry.carry_value:.1f}  {entry.kind:<10}  {_mark(entry)}"
        say((entry.id, "cyan"), (details, "dim"), one_line(entry.text))
    if not entries:
        warn(f"Project {space.project.name} has no such entries.")
    else:
        warn((f"{count(len(entries), 'entry', 'entries')}, {sum(not e.key for e in entries):,} unkeyed.", "dim"))
    if waiting := sum(entry.status is Status.PROPOSED for entry in stored):
        warn((f"{count(waiting, 'conflict')} to settle: run `carry review`.", "yellow"))


def _mark(entry: Entry) -> str:
    if entry.status is not Status.ACTIVE:
        return f"[{entry.status}] "
    return "[in conflict] " if entry.conflicts_with else ""
