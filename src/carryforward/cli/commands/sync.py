"""`carry sync`."""

from carryforward.cli.options import ProjectOption, workspace
from carryforward.errors import CarryError


def command(project: ProjectOption = None) -> None:
    """Send what is queued to the team's server and fetch the team's entries now. Hooks do this by themselves."""
    from carryforward.cli import syncing

    with workspace(project, alone=True) as space:
        if not space.link.exists():
            raise CarryError(f"Project {space.project.name} is not connected. Run `carry connect URL`.")
        syncing.sync(space)
