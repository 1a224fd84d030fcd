"""`carry uninstall`."""

from carryforward import config
from carryforward.cli.output import say
from carryforward.cli.plans import ClientsArgument, DryRunOption, YesOption, agreed


def command(clients: ClientsArgument = None, yes: YesOption = False, dry_run: DryRunOption = False) -> None:
    """Take the hooks and the MCP server out of your agents' settings. The memory stays."""
    from carryforward.upkeep import installing

    home = config.default_home()
    plan = installing.plan_uninstall(home, clients or installing.present())
    if not any(plan.values()):
        say("Nothing of ours is installed.")
    elif agreed(plan, yes=yes, dry_run=dry_run):
        installing.uninstall(home, plan)
        say(f"Uninstalled. The memory is still in {home}.")
