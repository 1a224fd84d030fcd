"""`carry doctor`."""

import typer

from carryforward import config
from carryforward.cli.options import JsonOption, ProjectOption
from carryforward.cli.output import say, say_json
from carryforward.text import one_line


def command(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Check hooks, capture, history, model, queue, store and index. Exits with 1 if one needs fixing."""
    from carryforward.upkeep import team_check
    from carryforward.upkeep.doctor import examine

    findings = examine(config.default_home(), project, team=team_check.team)
    if as_json:
        say_json(findings)
    else:
        for finding in findings:
            mark = ("ok   ", "green") if finding.ok else ("FIX  ", "red")
            say(mark, (f"{finding.check}: ", "bold"), one_line(finding.detail))
            if finding.fix:
                say((f"     {one_line(finding.fix)}", "dim" if finding.ok else "yellow"))
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)
