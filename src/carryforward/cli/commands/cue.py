"""`carry cue`."""

from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn

_LIST = "With --entry: words, path globs or branch:GLOB, with commas between. They replace its list."


def command(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="PROMPT", help="As you would type it to an agent.")
    ] = None,
    entry: Annotated[str | None, typer.Option(metavar="ID", help="Show or edit this entry's triggers.")] = None,
    bring_when: Annotated[str | None, typer.Option(metavar="LIST", help=_LIST)] = None,
    do_not_bring_when: Annotated[str | None, typer.Option(metavar="LIST", help=_LIST)] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print what a hook would add to a prompt, or edit when an entry is brought up."""
    from carryforward.edits import writing
    from carryforward.project import lookup
    from carryforward.recall import cueing

    editing = bring_when is not None or do_not_bring_when is not None
    if (words is None) == (entry is None) or (editing and entry is None):
        context.fail("Give either a PROMPT, or --entry and any triggers.")
    if editing:
        require_person("change an entry's triggers")
    with workspace(project) as space:
        if entry is None:
            cue = cueing.cue(space, " ".join(words or ()))
            if as_json:
                say_json(cue)
            elif cue.text:
                say(cue.text)
            else:
                warn("Nothing fits this prompt, beyond the brief.")
            return
        found = lookup.named(space, entry)
        if editing:
            found = (
                writing.set_triggers(space, found.id, _triggers(bring_when), _triggers(do_not_bring_when)).entry
                or found
            )
    lists = {"bring_when": found.bring_when, "do_not_bring_when": found.do_not_bring_when}
    if as_json:
        say_json({"id": found.id, **lists})
        return
    for name, triggers in lists.items():
        say((f"{name}: ", "bold"), ", ".join(triggers))


def _triggers(listing: str | None) -> list[str] | None:
    return None if listing is None else [trigger for part in listing.split(",") if (trigger := " ".join(part.split()))]
