"""`carry guard`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import authority
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn

if TYPE_CHECKING:
    from carryforward.entries.entry import Entry

_ID = "The rule's entry. With nothing else, the guard that the model proposed goes on. Without it, guards are listed."


def command(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="ID", help=_ID, show_default=False)] = None,
    edits: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Files that must not change: gen/")] = None,
    runs: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="A command that must not run: 'git push main'")
    ] = None,
    off: Annotated[bool, typer.Option("--off", help="Take the guard off, or decline the proposal.")] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Lift it for the session that it stopped last.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a rule stop the tool call that would break it. It is a reminder with teeth, not a sandbox."""
    from carryforward.edits import guarding
    from carryforward.kinds import Status
    from carryforward.project import lookup

    if sum([bool(edits or runs), off, lift]) > (1 if name else 0):
        context.fail("Give an ID, and then either --edits and --runs, or --off, or --lift.")
    if name:
        authority.require_person("change or lift a guard")
    with workspace(project) as space:
        if not name:
            active = [entry for entry in space.entries() if entry.status is Status.ACTIVE]
            _list([entry for entry in active if entry.guard or entry.proposed_guard], as_json=as_json)
        elif lift:
            say(f"Lifted for the session {guarding.lift(space, name)}. It holds in all others.")
        else:
            had = lookup.named(space, name).guard
            wanted = [*had.edits, *(edits or ())], [*had.runs, *(runs or ())]
            receipt = guarding.turn_off(space, name) if off else guarding.turn_on(space, name, *wanted)
            entry = receipt.entry or lookup.named(space, name)
            say_json(entry) if as_json else say(f"{entry.id} {entry.text}\n{guarding.next_session(entry)}")
            if entry.guard and not as_json:
                _warn_if_unenforced(space.home)


def _warn_if_unenforced(home: Path) -> None:
    from carryforward.upkeep import installing

    if not any(installing.is_current(home, name) for name in installing.present()):
        warn(("It needs the hooks, which are missing or out of date here. Run `carry install`.", "yellow"))


def _list(entries: "list[Entry]", *, as_json: bool) -> None:
    if as_json:
        say_json(entries)
        return
    for entry in sorted(entries, key=lambda entry: (not entry.guard, -entry.said_in)):
        say((entry.id, "bold"), f" {entry.text}")
        if entry.guard:
            say(f"  stops {entry.guard}")
        else:
            again = f" You have said it in {entry.said_in} sessions." if entry.said_in > 1 else ""
            say(f"  proposed: stop {entry.proposed_guard}.{again} `carry guard {entry.id}` turns it on.")
    if not entries:
        say("No rule is a guard. `carry guard ID --edits GLOB` or `--runs PATTERN` makes one.")
