"""`carry archive`."""

from typing import Annotated

import typer

from carryforward.cli import authority
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import say
from carryforward.kinds import ARCHIVED_BY_HAND, Status
from carryforward.text import one_line


def command(
    name: Annotated[str, typer.Argument(metavar="ID", help="An entry's id, or its start.")],
    project: ProjectOption = None,
) -> None:
    """Retire an entry. Search and notes still reach it, and `carry restore` brings it back."""
    from carryforward.edits import rulings

    with workspace(project) as space:
        entry = rulings.named(space, name)
        # One that only faded would come back at its next use, so archiving it still says something.
        if entry.status is Status.SUPERSEDED or entry.status_reason == ARCHIVED_BY_HAND:
            return say(f"{entry.id} is retired already: {entry.status_reason}.")
        if entry.authority.has_person:
            authority.require_person("archive what they said or approved")
        rulings.archive(space, entry, authority.current())
    return say("Archived ", (entry.id, "cyan"), f": {one_line(entry.text)}")
