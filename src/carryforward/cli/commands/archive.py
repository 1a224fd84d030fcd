"""`carry archive`."""

from typing import Annotated

import typer

from carryforward.cli import authority, reviewing
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import say
from carryforward.text import one_line


def command(
    name: Annotated[str, typer.Argument(metavar="ID", help="An entry's id, or its start.")],
    project: ProjectOption = None,
) -> None:
    """Retire an entry. Search and notes still reach it, and `carry restore` brings it back."""
    from carryforward.edits import writing
    from carryforward.project import lookup

    with workspace(project) as space:
        entry = lookup.named(space, name)
        if entry.authority.has_person:
            authority.require_person("archive what they said or approved")
        receipt = writing.retire(space, entry.id, authority.author(space, "command"))
        if receipt.outcome == "saved":
            reviewing.stays_here(space)
    if receipt.outcome != "saved":
        return say(
            f"{entry.id} is retired already: {entry.status_reason}." if receipt.outcome == "unchanged" else str(receipt)
        )
    return say("Archived ", (entry.id, "cyan"), f": {one_line(entry.text)}")
