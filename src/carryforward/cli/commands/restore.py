"""`carry restore`."""

from typing import Annotated

import typer

from carryforward.cli import reviewing
from carryforward.cli.authority import require_person
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import say
from carryforward.kinds import Status
from carryforward.text import one_line


def command(
    name: Annotated[str, typer.Argument(metavar="ID", help="An entry's id, or its start.")],
    project: ProjectOption = None,
) -> None:
    """Make an archived, replaced, proposed or doubted entry hold. It takes its key from whatever holds it now."""
    from carryforward.edits import writing
    from carryforward.project import lookup

    require_person("restore an entry")
    with workspace(project) as space:
        entry = lookup.named(space, name)
        if entry.status is Status.ACTIVE and not entry.doubted_by:
            say(f"{entry.id} is active already.")
            return
        active = {known.id for known in space.entries() if known.status is Status.ACTIVE}
        writing.restore(space, entry.id)
        reviewing.stays_here(space)
        displaced = [one for one in space.entries() if one.id in active and one.superseded_by == entry.id]
    say("Restored ", (entry.id, "cyan"), f": {one_line(entry.text)}")
    for other in displaced:
        say("It replaces ", (other.id, "cyan"), f": {one_line(other.text)}")
