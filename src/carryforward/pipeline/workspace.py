"""What every step of the pipeline works on: one project in one home."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from carryforward import config
from carryforward.gate import writes
from carryforward.hook.disk import CONNECTIONS
from carryforward.lifecycle.dates import as_served
from carryforward.pipeline import identity
from carryforward.records.archive import Project
from carryforward.records.entry import Entry
from carryforward.records.errors import CarryError
from carryforward.records.journal import Change, Journal
from carryforward.store import copying, entries, journal, location, projects, tombstones
from carryforward.store.database import FILE, Database
from carryforward.store.seats import Seat
from carryforward.text import fingerprint

_NOT_IN_A_FOLDER_NAME = re.compile(r"[^\w-]+")


def _now() -> datetime:
    return datetime.now(UTC)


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


@dataclass(frozen=True)
class Workspace:
    home: Path
    database: Database
    project: Project
    named: bool  # the project was asked for by name, which overrides a transcript's own folder
    now: Callable[[], datetime] = _now
    # In a command on a connected laptop: sends what was just written to the team's server, and fetches the outcome.
    exchange: "Callable[[Workspace], None] | None" = None

    @classmethod
    def open(cls, project: str | None = None, home: str | Path | None = None, folder: Path | None = None) -> Self:
        """The named project, or else the one that the folder (by default the current one) belongs to."""
        if project is not None and not project.strip():
            raise CarryError("A project's name cannot be empty.")
        path = made_home(home)
        database = Database(path)
        if database.shared:
            _remember_database(path, database)
        if project is None:
            space = cls(path, database, identity.of_folder(database, str(folder or Path.cwd())), named=False)
        else:
            space = cls(path, database, identity.of_name(database, project), named=True)
        if database.shared or (path / tombstones.FOLDER).exists():
            # Before anything is read, since the database may have come back from a backup.
            from carryforward.pipeline.forget import erasure

            erasure.catch_up(space)
        with database.reading() as connection:
            is_from_before = bool(projects.to_screen(connection))
        if is_from_before:
            from carryforward.pipeline.upkeep import screening

            screening.catch_up(space)
        return space

    def close(self) -> None:
        self.database.close()

    def on(self, project: Project) -> Self:
        return replace(self, project=project)

    def at(self, seat: Seat | None) -> Self:
        return replace(self, database=self.database.at(seat))

    def whole(self) -> Self:
        """On a server, the project with everybody's rows."""
        return self.at(Seat(self.project.id)) if self.database.seat else self

    def alone(self) -> Self:
        """On a connected laptop, the project without a word to the server."""
        return replace(self, exchange=None)

    @property
    def tree(self) -> Path:
        """The files that the person reads."""
        name = _NOT_IN_A_FOLDER_NAME.sub("-", self.project.name)[:40]
        return self.home / "projects" / f"{name}-{self.project.id[:8]}"

    @property
    def cache(self) -> Path:
        """Files that can be deleted at any time."""
        folder, seat = self.home / "cache" / self.project.id, self.database.seat
        return folder / "people" / fingerprint(seat.person, length=32) if seat and seat.person else folder

    @property
    def link(self) -> Path:
        """A file that exists while the project is connected to a team's server."""
        return self.home / CONNECTIONS / f"{self.project.id}.json"

    def lock(self) -> AbstractContextManager[None]:
        """Held while entries are derived and published, so that an older result never replaces a newer one."""
        return self.database.lock(self.project.id)

    def entries(self) -> list[Entry]:
        with self.database.reading() as connection:
            stored = entries.every(connection, self.project)
        now = self.now()
        return [as_served(entry, now) for entry in stored]

    def journal(self, *only: type[Change]) -> Journal:
        with self.database.reading() as connection:
            return journal.read(connection, self.project, *only)

    def record(self, *changes: Change) -> None:
        """Appends to the journal. Entries follow at the next consolidation."""
        with self.database.writing() as connection:
            for change in changes:
                writes.record(connection, self.project, change)
