"""`carry install`."""

from carryforward import config
from carryforward.cli.plans import ClientsArgument, DryRunOption, YesOption, install
from carryforward.errors import CarryError


def command(clients: ClientsArgument = None, yes: YesOption = False, dry_run: DryRunOption = False) -> None:
    """Add the hooks and the MCP server to your agents' own settings. Nothing is written in a repository."""
    from carryforward.upkeep import installing

    if not (names := clients or installing.present()):
        raise CarryError(
            "No agent with hooks was found here. Name one: claude, codex, copilot, cursor, gemini or opencode."
        )
    install(config.default_home(), names, yes=yes, dry_run=dry_run)
