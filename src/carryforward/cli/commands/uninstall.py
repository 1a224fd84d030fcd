"""`carry uninstall`."""

from carryforward import config
from carryforward.cli.output import say
from carryforward.cli.plans import ClientsArgument, DryRunOption, YesOption, agreed


def command(clients: ClientsArgument = None, yes: YesOption = False, dry_run: DryRunOption = False) -> None:
    """Take the hooks and the MCP server out of your agents. The memory stays."""
    from carryforward.agents import marketplace
    from carryforward.upkeep import installing

    home = config.default_home()
    plan = installing.plan_uninstall(home, clients or installing.present())
    staying = [name for name in marketplace.REMOVAL if name in (clients or [name]) and marketplace.is_enabled(name)]
    if not any(plan.values()):
        say("`carry install` has installed nothing." if staying else "Nothing of ours is installed.")
    elif agreed(plan, yes=yes, dry_run=dry_run):
        installing.uninstall(home, plan)
        say(f"Uninstalled. The memory is still in {home}.")
    for name in staying:
        removal = f"{name} plugin {marketplace.REMOVAL[name]} {marketplace.PLUGIN}"
        say((f"The plug-in from the marketplace stays, and goes on working. `{removal}` takes it out.", "yellow"))
