"""Shows changes to the agents' settings, and asks before they are made."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli.output import confirm, interactive, say

if TYPE_CHECKING:
    from carryforward.upkeep.installing import Plan

ClientsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="CLIENT", help="claude, codex, copilot, cursor, gemini or opencode. By default, all that are here."
    ),
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]


def install(home: Path, names: Sequence[str], *, yes: bool = False, dry_run: bool = False, plugin: bool = True) -> None:
    from carryforward.agents import WITH_HOOKS, marketplace
    from carryforward.upkeep import installing

    reason = marketplace.why_no_copy() if plugin and "claude" in names else ""
    plan = installing.plan_install(home, names, plugin=plugin and not reason)
    if any(plan.values()):
        if not agreed(plan, yes=yes, dry_run=dry_run):
            return
        installing.install(home, plan)
    if not dry_run:
        installing.name_the_database(home)
    for name, files in plan.items():
        client = WITH_HOOKS[name]
        say((client.TITLE, "bold"), ": installed." if files else ": already installed.")
        if name == "claude" and reason:
            say(f"  It is in the settings and not a plug-in, since {reason}.")
        if step := client.obstacle() or (files and client.YOUR_STEP):
            say((f"  {step}", "yellow"))


def agreed(plan: "Plan", *, yes: bool, dry_run: bool) -> bool:
    """With nobody there to ask, running the command is the answer."""
    for file in (file for files in plan.values() for file in files):
        say(
            "Create " if file.before is None else "Delete " if file.after is None else "Change ",
            (str(file.path), "bold"),
        )
        lines = list(file.difference())
        if file.path.suffix == ".js":
            lines = [f"{lines[0][0]} a plugin of {len(lines)} lines, which calls `carry`"]
        elif file.path.name == "SKILL.md" and None in (file.before, file.after) and lines:
            lines = [f"{lines[0][0]} a skill of {len(lines)} lines"]
        for line in lines:
            say((f"  {line}", "green" if line.startswith("+") else "red"))
    if dry_run or not (yes or not interactive() or confirm("Make these changes?", default=True)):
        say("Nothing was changed.")
        return False
    return True
