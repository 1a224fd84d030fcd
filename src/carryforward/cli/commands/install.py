"""`carry install`."""

from typing import Annotated

import typer

from carryforward import config
from carryforward.cli.plans import ClientsArgument, DryRunOption, YesOption, install
from carryforward.errors import CarryError


def command(
    clients: ClientsArgument = None,
    yes: YesOption = False,
    dry_run: DryRunOption = False,
    no_plugin: Annotated[
        bool, typer.Option("--no-plugin", help="Use Claude Code's settings, and not a plug-in.")
    ] = False,
) -> None:
    """Add the hooks and the MCP server to your agents. Nothing is written in a repository."""
    from carryforward.upkeep import installing

    if not (names := clients or installing.present()):
        raise CarryError(
            "No agent with hooks was found here. Name one: claude, codex, copilot, cursor, gemini or opencode."
        )
    install(config.default_home(), names, yes=yes, dry_run=dry_run, plugin=not no_plugin)
