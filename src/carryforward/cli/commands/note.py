"""`carry note`."""

from typing import Annotated

import typer

from carryforward.cli import authority
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.recall.notes.note import BUDGET


def command(
    task: Annotated[list[str], typer.Argument(metavar="TASK", help="What is about to be done.")],
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="The most tokens.")] = BUDGET,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a note for a task: what holds, what worked before, where to start. Or ask where the work stopped."""
    from carryforward.recall import finding
    from carryforward.recall.notes import outcomes

    with workspace(project) as space:
        note = finding.note_as_configured(space, " ".join(task), budget, for_an_agent=not authority.person_is_there())
        outcomes.record_delivery(space, note)
    for message in note.messages:
        warn(message)
    if as_json:
        say_json(
            {"id": note.id, "text": note.text, "sources": note.sources, "refs": note.refs, "curator": note.curator}
        )
    else:
        say(note.text)
