"""`carry history`."""

from typing import Annotated

import typer

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json
from carryforward.cli.views import paragraph, steps
from carryforward.errors import CarryError

_MOST_KEYS = 20


def command(
    key: Annotated[str, typer.Argument(metavar="KEY", help="A key, some of its words, or an entry's id.")],
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show every value that a key has had, oldest first, and when each held."""
    from carryforward.entries import timeline
    from carryforward.project import lookup

    with workspace(project) as space:
        entries = space.entries()
    named = lookup.by_id(entries, key.strip())
    versions = timeline.lineage(entries, [named] if named else timeline.keyed(entries, key.strip()))
    if not versions:
        keys = list(dict.fromkeys(entry.key for entry in entries if entry.key))[:_MOST_KEYS]
        known = f"Some that it has: {', '.join(keys)}." if keys else "None of its entries has a key yet."
        raise CarryError(f"Project {space.project.name} has no key {key}. {known}")
    if as_json:
        say_json(versions)
        return
    for entry in versions:
        held = " to ".join(f"{time:%Y-%m-%d}" for time in (entry.valid_from, entry.valid_to) if time) or "undated"
        say((entry.id, "cyan"), f"  {entry.status:<10}  {held}", (f"  {entry.key or 'unkeyed'}", "dim"))
        paragraph(entry.text, first="  ")
        paragraph(" - ".join(filter(None, [entry.provenance[0].ref, entry.status_reason])), "dim", "  ")
        steps(entry)
