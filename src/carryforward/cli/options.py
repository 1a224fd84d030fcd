"""What most commands share: their options, and the project that those name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli.output import warn
from carryforward.records.errors import CarryError

if TYPE_CHECKING:
    from carryforward.pipeline.workspace import Workspace

ProjectOption = Annotated[
    str | None, typer.Option("--project", metavar="NAME", help="A project's name. By default, this folder's project.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ReplaceOption = Annotated[bool, typer.Option("--replace", help="Overwrite the memory that is there.")]


@contextmanager
def workspace(project: str | None) -> Iterator["Workspace"]:
    from carryforward.pipeline.workspace import Workspace

    try:
        folder = None if project else Path.cwd()
    except FileNotFoundError:
        raise CarryError("The current folder has been deleted. Move to another, or give --project.") from None
    with closing(Workspace.open(project, folder=folder)) as space:
        _take_edits(space)
        yield space


def _take_edits(space: "Workspace") -> None:
    from carryforward.tree.disk import Mirror

    if (mirror := Mirror(space.tree)).changed():
        from carryforward.pipeline.consolidate import consolidate

        consolidate(space)
        mirror = Mirror(space.tree)
    for problem in mirror.problems():
        warn(f"carry: {space.tree / problem}. The file is left as it is, and its last good version is used.")
