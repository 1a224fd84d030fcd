"""What most commands share: their options, and the project that those name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.claims.claim import Scope
from carryforward.cli.output import warn
from carryforward.errors import CarryError

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace
    from carryforward.store.database import Database

ProjectOption = Annotated[
    str | None, typer.Option("--project", metavar="NAME", help="A project's name. By default, this folder's project.")
]
ScopeOption = Annotated[
    Scope | None,
    typer.Option(help="Whose it is: yours in this project, the project's and so its team's, or yours in all projects."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ReplaceOption = Annotated[bool, typer.Option("--replace", help="Overwrite the memory that is there.")]


@contextmanager
def workspace(project: str | None, *, alone: bool = False) -> Iterator["Workspace"]:
    """Where the project is connected to a team's server, writes are sent there, unless it is opened `alone`."""
    from carryforward.opening import open_project

    try:
        folder = None if project else Path.cwd()
    except FileNotFoundError:
        raise CarryError("The current folder has been deleted. Move to another, or give --project.") from None
    with closing(open_project(project, folder=folder)) as space:
        if alone or not space.link.exists():
            _take_edits(space)
            yield space
            return
        from carryforward.cli.syncing import connected

        with connected(space) as exchanging:
            _take_edits(exchanging)
            yield exchanging


@contextmanager
def store() -> Iterator[tuple[Path, "Database"]]:
    """The home and its database, for a command that is about no one project."""
    from carryforward.opening import made_home
    from carryforward.store.database import Database

    home = made_home(None)
    with closing(Database(home)) as database:
        yield home, database


def _take_edits(space: "Workspace") -> None:
    from carryforward.tree.disk import Mirror

    if (mirror := Mirror(space.tree)).behind() or space.is_behind:
        from carryforward.consolidating import consolidate
        from carryforward.recall import reach

        if mirror.changed() and reach.only_reads(space):
            warn(f"carry: {space.tree / next(iter(mirror.changed()))} was edited. {reach.ONLY_READS}")
        consolidate(space)
        mirror = Mirror(space.tree)
        for path in mirror.changed():
            warn(f"carry: {space.tree / path} was saved during an agent's turn. The edit counts once that has ended.")
    for problem in mirror.problems():
        warn(f"carry: {space.tree / problem}. The file is left as it is, and its last good version is used.")
