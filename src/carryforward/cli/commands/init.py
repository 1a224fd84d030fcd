"""`carry init`."""

from pathlib import Path

from carryforward.cli.options import ProjectOption, workspace


def command(project: ProjectOption = None) -> None:
    """Read this repository's history from your agents, and show its brief.

    With --project, this folder belongs to that project from now on.
    """
    from carryforward.cli.first_run import STEPS
    from carryforward.upkeep.projects import link

    with workspace(project) as space:
        if project:
            link(space, Path.cwd())
        for step in STEPS:
            step(space)
