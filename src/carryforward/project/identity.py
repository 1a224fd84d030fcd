"""Which project a folder belongs to. Worktrees, subfolders and moved clones share one; namesakes do not."""

import time
from collections.abc import Iterable
from pathlib import Path, PurePath, PureWindowsPath

from sqlalchemy import Connection

from carryforward import repository, watchlist
from carryforward.errors import CarryError
from carryforward.hook.place import BORN, Place
from carryforward.store import projects
from carryforward.store.database import Database
from carryforward.store.rows import Project
from carryforward.text import one_line, printable

FOLDER, GIT, REMOTE, FIRST_COMMIT = "folder:", "git:", "remote:", "commit:"
MADE = "made:"  # how its reflog begins, which a copy of the folder keeps and a sibling from one template does not
FORMERLY = "formerly:"  # the time at which another repository took a folder's place, and the folder


def of_name(database: Database, name: str) -> Project:
    if name != printable(name) or "\n" in name:
        raise CarryError(f"A project's name must be printable text on one line, and {name!a} is not.")
    with database.reading() as connection:
        if project := _in_any_case(connection, name):
            return project
    with database.writing() as connection:
        return _in_any_case(connection, name) or projects.create(connection, name)


def _in_any_case(connection: Connection, name: str) -> Project | None:
    if project := projects.named(connection, name):
        return project
    return next((one for one in projects.every(connection) if one.name.casefold() == name.casefold()), None)


def of_folder(database: Database, folder: str, remote: str = "") -> Project:
    """The folder need not exist any more. A project is made for one that none has."""
    place = _Place(folder, remote)
    with database.reading() as connection:
        # A folder that is gone may have been a repository of its own, inside the one that is still there.
        if place.gone and (project := projects.known_as(connection, f"{FOLDER}{place.path}")):
            return project
        project = place.project(connection)
        if project and not place.new_aliases(connection, project):
            return project
    with database.writing() as connection:
        project = place.project(connection) or projects.create(connection, place.name)
        names, top = place.new_aliases(connection, project), f"{FOLDER}{place.top}"
        if top in names and (former := projects.known_as(connection, top)):
            projects.give_aliases(connection, former, [f"{FORMERLY}{place.birth or time.time_ns()}:{place.top}"])
        projects.give_aliases(connection, project, names)
    return project


def of_repository(database: Database, folder: str) -> Project | None:
    """None for a folder that is neither in a repository nor known, such as /tmp."""
    if _Place(folder, "").repository:
        return of_folder(database, folder)
    with database.reading() as connection:
        return projects.known_as(connection, FOLDER + folder) if not holds_many_projects(Path(folder)) else None


def earlier_holders(database: Database, folder: str) -> list[tuple[int, Project]]:
    """The projects that had the folder before, each with the time at which it lost it, earliest first."""
    with database.reading() as connection:
        found = [(alias.partition(":"), one) for alias, one in projects.with_prefix(connection, FORMERLY).items()]
    path = Path(folder).resolve() if _is_folder(Path(folder)) else Path(folder)
    held = [(int(until), project) for (until, _, top), project in found if path.is_relative_to(top)]
    return sorted(held, key=lambda pair: pair[0])


def births(connection: Connection, project: Project) -> set[int]:
    return {int(alias.partition(":")[0]) for alias in projects.aliases_of(connection, project, BORN)}


def clones(database: Database, project: Project, folders: Iterable[Path]) -> list[Path]:
    """Those of the folders that are checkouts of one of the project's remotes."""
    with database.reading() as connection:
        remotes = projects.aliases_of(connection, project, REMOTE)
    tops = {top for folder in folders if remotes and (top := repository.holder(folder))}
    return sorted(top for top in tops if repository.remote_of(top) in remotes and not holds_many_projects(top))


def folders(database: Database, project: Project) -> list[Path]:
    """Every working folder that the project has been seen in, gone or not, shortest first."""
    with database.reading() as connection:
        return sorted(map(Path, projects.aliases_of(connection, project, FOLDER)), key=lambda path: len(path.parts))


def checkout(database: Database, project: Project) -> Path | None:
    """The project's main working folder on this machine."""
    folder = next((path for path in folders(database, project) if _is_folder(path)), None)
    found = repository.find(folder) if folder else None
    return found.worktrees[0] if found and _is_folder(found.worktrees[0]) else folder


def _is_folder(path: PurePath) -> bool:
    try:
        return isinstance(path, Path) and path.is_absolute() and Path(watchlist.file(path)).is_dir()
    except OSError:
        return False


def holds_many_projects(path: PurePath) -> bool:
    """A home folder, or one above it: nothing belongs to it by being inside it."""
    return len(path.parts) <= 2 or Path.home().is_relative_to(path.as_posix())


class _Place:
    def __init__(self, folder: str, remote: str) -> None:
        # A transcript from Windows can be read anywhere.
        self.path: PurePath = Path(folder) if Path(folder).is_absolute() else PureWindowsPath(folder)
        if _is_folder(self.path):
            self.path = Path(folder).resolve()
        nearest = next((path for path in (self.path, *self.path.parents) if _is_folder(path)), None)
        self.gone = nearest != self.path
        self.repository = repository.find(Path(nearest)) if nearest else None
        if (
            self.repository
            and self.repository.worktrees[0] != self.path
            and holds_many_projects(self.repository.worktrees[0])
        ):
            self.repository = None  # dotfiles kept in git
        self.remote = self.repository.remote if self.repository else repository.plain_remote(remote)
        self.top = self.repository.worktrees[0] if self.repository else self.path
        self.name = one_line(self.top.name) or "root"
        self.birth = Place(str(nearest)).birth() if self.repository or not self.gone else 0

    def new_aliases(self, connection: Connection, project: Project) -> set[str]:
        """An alias that is taken stays with the project that has it."""
        names = [f"{FOLDER}{self.path}"] + ([REMOTE + self.remote] if self.remote else [])
        if self.repository or not self.gone:
            names.append(f"{BORN}{self.birth}:{project.id}")
        if found := self.repository:
            names += [f"{GIT}{found.common}", *(f"{FOLDER}{path}" for path in found.worktrees)]
            names.append(f"{MADE}{found.made}:{project.id}")
            if found.first_commit:  # with the project's id, since repositories from one template share it
                names.append(f"{FIRST_COMMIT}{found.first_commit}:{project.id}")
        return {name for name in names if not self._holder(connection, name)}

    def project(self, connection: Connection) -> Project | None:
        remote = [REMOTE + self.remote] if self.remote else []
        if self.repository:
            names = [f"{GIT}{self.repository.common}", *remote, f"{FOLDER}{self.repository.worktrees[0]}"]
        else:
            names = [f"{FOLDER}{self.path}", *remote]
            names += [f"{FOLDER}{path}" for path in self.path.parents if not holds_many_projects(path)]
        known = (self._holder(connection, name) for name in names)
        return next(filter(None, known), None) or self._moved(connection)

    def _holder(self, connection: Connection, alias: str) -> Project | None:
        """The alias's project, unless something unrelated has taken its place."""
        project = projects.known_as(connection, alias)
        is_a_place = alias.startswith((FOLDER, GIT))
        return None if project and is_a_place and self._is_unrelated(connection, project) else project

    def _is_unrelated(self, connection: Connection, project: Project) -> bool:
        known = births(connection, project) - {0}
        if self.birth in known:  # the very same repository, whatever has been done to its history
            return False
        if not self.repository:
            was_here = str(self.path / ".git") in projects.aliases_of(connection, project, GIT)
            return bool(known) and was_here and not self.gone and not Path(self.path, ".git").exists()
        remotes = projects.aliases_of(connection, project, REMOTE)
        roots = {root.partition(":")[0] for root in projects.aliases_of(connection, project, FIRST_COMMIT)}
        if self.remote in remotes:
            return False
        if known and self.birth and remotes and self.remote:  # a first commit may be a template's
            return True
        if self.repository.first_commit in roots:
            return False
        differs = (known and self.birth) or (remotes and self.remote) or (roots and self.repository.first_commit)
        return bool(differs) and not any(repository.has_commit(self.repository, root) for root in roots)

    def _moved(self, connection: Connection) -> Project | None:
        """A project with the same first commit whose repository is no longer where it was."""
        if not self.repository or not self.repository.first_commit:
            return None
        for project in projects.every(connection):
            if not projects.aliases_of(connection, project, FIRST_COMMIT + self.repository.first_commit):
                continue
            other_remote = self.remote and projects.aliases_of(connection, project, REMOTE)
            known = births(connection, project) - {0}
            is_a_copy = projects.aliases_of(connection, project, f"{MADE}{self.repository.made}:")
            is_a_sibling = known and self.birth and self.birth not in known and not is_a_copy
            if (
                not other_remote
                and not is_a_sibling
                and not any(Path(git).exists() for git in projects.aliases_of(connection, project, GIT))
            ):
                return project
        return None
