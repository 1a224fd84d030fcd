"""Lists, links, merges and excludes projects."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from carryforward.consolidating import consolidate, rebuild
from carryforward.errors import CarryError
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.store import archive, projects
from carryforward.store.rows import Project
from carryforward.transcripts import archiving
from carryforward.transcripts.reading import Document
from carryforward.tree import mirroring


class Overview(Struct):
    name: str
    current: bool
    excluded: bool
    sessions: int
    entries: int
    folders: list[str]


def overview(space: Workspace) -> list[Overview]:
    """Any command makes a project of the folder that it is run in, so those that hold nothing are left out."""
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
        shown = [project for project in projects.every(connection) if project.id in sizes or project.excluded]
    return [
        Overview(
            project.name,
            project.id == space.project.id,
            project.excluded,
            *sizes.get(project.id, (0, 0)),
            [str(folder) for folder in identity.folders(space.database, project)],
        )
        for project in shown
    ]


def existing(space: Workspace, name: str) -> Workspace:
    with space.database.reading() as connection:
        project = projects.named(connection, name)
    if project is None:
        raise CarryError(f"There is no project {name}. `carry projects` lists them.")
    return space.on(project)


def link(space: Workspace, folder: Path) -> None:
    """Makes the folder, with its worktrees and subfolders, this project's."""
    owner = identity.of_folder(space.database, str(folder))
    if owner.id == space.project.id:
        return
    with space.database.reading() as connection:
        in_use = owner.id in projects.sizes(connection)
    if in_use:
        raise CarryError(
            f"{folder} belongs to project {owner.name}. "
            f"To make the two one, run `carry projects merge {owner.name} {space.project.name}`."
        )
    merge(space.on(owner), space)


def merge(source: Workspace, target: Workspace) -> None:
    """Moves all that the source holds into the target, in one transaction. A session that both have is kept once."""
    if source.project.id == target.project.id:
        raise CarryError("A project cannot be merged into itself.")
    if source.link.exists():
        raise CarryError(
            f"Project {source.project.name} is connected to a team. Run `carry connect --off` in it first."
        )
    if excluded := next((space.project for space in (source, target) if space.project.excluded), None):
        raise CarryError(f"Project {excluded.name} is excluded. Run `carry projects include {excluded.name}` first.")
    with ExitStack() as locks:
        for space in sorted((source, target), key=lambda space: space.project.id):
            locks.enter_context(space.lock())
        mirroring.absorb(source, patient=False)  # its tree is about to go
        _move(source, target.project)
        for folder in (source.tree, source.cache):
            shutil.rmtree(folder, ignore_errors=True)
    rebuild(target)


def set_excluded(space: Workspace, excluded: bool) -> None:
    with space.database.writing() as connection:
        projects.set_excluded(connection, space.project, excluded)
    consolidate(space.on(replace(space.project, excluded=excluded)))  # so that the files that hooks read follow


def _move(source: Workspace, target: Project) -> None:
    with source.database.writing() as connection:
        live = {known.id for known in archive.every(connection, target) if known.live}
        # Oldest first, so that revisions get the numbers that their refs already have.
        for transcript in sorted(archive.every(connection, source.project), key=lambda known: known.id):
            text = archive.text_of(connection, transcript)
            document = Document.of(transcript, text.encode())
            if archiving.is_forgotten(connection, target, document):
                continue
            moved, outcome = archiving.keep(connection, target, document)
            # A name is made from a session's first words, which may have changed since it was given.
            if outcome is archiving.Outcome.ADDED and not archive.named(connection, target, transcript.name):
                projects.rename_transcript(connection, target, moved, transcript.name)
            if transcript.live:
                live.add(moved.id)
        for known in archive.every(connection, target):
            archive.amend(connection, target, known, live=known.id in live)
        projects.dissolve(connection, source.project, target)
