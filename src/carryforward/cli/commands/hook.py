"""`carry hook`. It is here for the help: `cli.main` hands the real calls straight to the hook."""

from typing import Annotated

import typer


def command(
    client: Annotated[
        str, typer.Argument(metavar="CLIENT", help="claude, codex, copilot, cursor, gemini, opencode or plugin.")
    ],
) -> None:
    """Answer an agent's hook, whose payload is on standard input. `carry install` sets this up."""
    from carryforward.hook import events

    events.run([client])
