"""`carry backup`."""

from pathlib import Path
from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.copies import copied
from carryforward.cli.options import JsonOption, ReplaceOption
from carryforward.cli.output import say, say_json


def command(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A zip file.")],
    restore: Annotated[bool, typer.Option("--restore", help="Restore the memory from the file.")] = False,
    replace: ReplaceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Save the memory of all projects to one file, or restore it from one."""
    from carryforward.upkeep import backups

    if replace and not restore:
        context.fail("--replace goes with --restore.")
    if replace:
        require_person("overwrite a memory")
    path = file.expanduser().absolute()
    moved = backups.restore(path, replace=replace) if restore else backups.back_up(path)
    return say_json(moved) if as_json else say(copied(moved))
