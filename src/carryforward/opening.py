"""Opens a project, and first finishes whatever an upgrade or an erasure has left to do."""

from contextlib import closing
from pathlib import Path

from carryforward import config
from carryforward.entries.entry import Entry
from carryforward.errors import CarryError
from carryforward.privacy import tombstone_files
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.store import copying, location, projects
from carryforward.store.database import FILE, Database
from carryforward.store.rows import Project


def made_home(home: str | Path | None) -> Path:
    path = (Path(home).expanduser() if home else config.default_home()).absolute()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CarryError(f"{path} cannot hold the memory: {error.strerror}. Set CARRY_HOME.") from None
    return path


def _remember_database(home: Path, database: Database) -> None:
    """Unless the home has another memory of its own, and this one is only being looked into."""
    url, known = location.url(home), location.remembered(home)
    if known is None and (home / FILE).exists():
        with closing(Database(home, "")) as own, own.reading() as here, database.reading() as there:
            was_copied = bool(projects.sizes(here).keys() & {project.id for project in projects.every(there)})
            if not was_copied and not copying.is_empty(here):
                return
    if known is None or (known and known != url and location.is_same_database(known, url)):
        location.remember(home, url)


def open_project(project: str | None = None, home: str | Path | None = None, folder: Path | None = None) -> Workspace:
    """The named project, or else the one that the folder (by default the current one) belongs to."""
    if project is not None and not project.strip():
        raise CarryError("A project's name cannot be empty.")
    path = made_home(home)
    database = Database(path)
    if database.shared:
        _remember_database(path, database)
    if project is None:
        space = Workspace(path, database, identity.of_folder(database, str(folder or Path.cwd())), _derive, named=False)
    else:
        space = workspace(path, database, identity.of_name(database, project))
    if database.shared or (path / tombstone_files.FOLDER).exists():
        # Before anything is read, since the database may have come back from a backup.
        from carryforward.forget import erasure

        erasure.catch_up(space)
    with database.reading() as connection:
        is_from_before = bool(projects.to_screen(connection))
    if is_from_before:
        from carryforward.capture import screening

        screening.catch_up(space)
    return space


def workspace(home: Path, database: Database, project: Project) -> Workspace:
    """In a database that is open already."""
    return Workspace(home, database, project, _derive)


def _derive(space: Workspace, *, everywhere: bool, alone: bool) -> list[Entry]:
    from carryforward import consolidating  # slow to import, and most commands only read

    return consolidating.consolidate(space, everywhere=everywhere, alone=alone)
