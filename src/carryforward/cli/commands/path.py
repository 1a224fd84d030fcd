"""`carry path`."""

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json


def command(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Print the folder that holds this project's INDEX.md and the rest of its tree."""
    with workspace(project) as space:
        if not space.tree.is_dir():
            from carryforward.consolidating import consolidate

            consolidate(space)
    if as_json:
        say_json({"project": space.project.name, "path": str(space.tree)})
    else:
        say(str(space.tree))
