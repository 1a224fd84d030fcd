"""`carry install`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from carryforward import config
from carryforward.cli.output import ask, interactive, say
from carryforward.cli.plans import ClientsArgument, DryRunOption, YesOption, agreed
from carryforward.records.errors import CarryError

if TYPE_CHECKING:
    from carryforward.pipeline.workspace import Workspace


def command(clients: ClientsArgument = None, yes: YesOption = False, dry_run: DryRunOption = False) -> None:
    """Add the hooks and the MCP server to your agents' own settings. Nothing is written in a repository."""
    from carryforward.pipeline.upkeep import installing

    if not (names := clients or installing.present()):
        raise CarryError("No agent with hooks was found here. Name one: claude, codex, gemini or opencode.")
    _install(config.default_home(), names, yes=yes, dry_run=dry_run)


def offer_hooks(space: "Workspace") -> None:
    """The last step of `carry init`. It changes nothing unless the person says so."""
    from carryforward.clients import LIVE
    from carryforward.pipeline.upkeep import installing

    if not (names := [name for name in installing.present() if not installing.installed(name)]):
        return
    titles = ", ".join(LIVE[name].TITLE for name in names)
    if interactive() and ask(f"\nOpen each session of {titles} with its brief? [Y/n]", "yn", "y") == "y":
        _install(space.home, names, yes=False, dry_run=False)
    else:
        say(f"\n`carry install` opens each session of {titles} with its brief, and captures it when it ends.")


def _install(home: Path, names: Sequence[str], *, yes: bool, dry_run: bool) -> None:
    from carryforward.clients import LIVE
    from carryforward.pipeline.upkeep import installing

    plan = installing.plan_install(names)
    if any(plan.values()):
        if not agreed(plan, yes=yes, dry_run=dry_run):
            return
        installing.install(home, plan)
    for name, files in plan.items():
        client = LIVE[name]
        say((client.TITLE, "bold"), ": installed." if files else ": already installed.")
        if step := client.obstacle() or (files and client.YOUR_STEP):
            say((f"  {step}", "yellow"))
