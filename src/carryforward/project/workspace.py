"""What every feature works on: one project in one home."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from carryforward.claims.claim import Scope
from carryforward.entries import own_view
from carryforward.entries.dates import as_served
from carryforward.entries.entry import Entry
from carryforward.entries.steps import Add, Amend
from carryforward.entries.writes import Write
from carryforward.hook.disk import CONNECTIONS, behind_file
from carryforward.project import entry_rows, recording
from carryforward.store import journal
from carryforward.store.access import Access, Role
from carryforward.store.database import Database
from carryforward.store.records import Change, Journal
from carryforward.store.rows import Project
from carryforward.text import fingerprint

_NOT_IN_A_FOLDER_NAME = re.compile(r"[^\w-]+")


def clock() -> datetime:
    return datetime.now(UTC)


class Member(Struct):
    """The token with which a laptop is connected to a team."""

    person: str
    role: Role


class _Link(Struct):
    token: Member


@dataclass(frozen=True)
class Workspace:
    home: Path
    database: Database
    project: Project
    derive: "Callable[..., list[Entry]]"  # `consolidating.consolidate`, which lies above the features that set it off
    named: bool = True  # the project was asked for by name, which overrides a transcript's own folder
    now: Callable[[], datetime] = clock
    # In a command on a connected laptop: sends what was just written to the team's server, and fetches the outcome.
    exchange: "Callable[[Workspace], None] | None" = None

    def close(self) -> None:
        self.database.close()

    def on(self, project: Project) -> Self:
        return replace(self, project=project)

    def at(self, caller: Access | None) -> Self:
        return replace(self, database=self.database.at(caller))

    def whole(self) -> Self:
        """On a server, the project with everybody's rows."""
        return self.at(Access(self.project.id)) if self.database.access else self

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
        folder, caller = self.home / "cache" / self.project.id, self.database.access
        return folder / "people" / fingerprint(caller.person, length=32) if caller and caller.person else folder

    @property
    def link(self) -> Path:
        """A file that exists while the project is connected to a team's server."""
        return self.home / CONNECTIONS / f"{self.project.id}.json"

    def member(self) -> Member | None:
        """None where it is not connected. A damaged file is reported when it is next used to send."""
        try:
            return msgspec.json.decode(self.link.read_bytes(), type=_Link).token
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    @property
    def is_behind(self) -> bool:
        """The archive has turns from which nothing has been derived yet."""
        return Path(behind_file(str(self.home), self.project.id)).exists()

    @property
    def has_a_team(self) -> bool:
        return self.database.access is not None or self.link.exists()

    def lock(self) -> AbstractContextManager[None]:
        """Held while entries are derived and published, so that an older result never replaces a newer one."""
        return self.database.lock(self.project.id)

    def entries(self) -> list[Entry]:
        with self.database.reading() as connection:
            stored = entry_rows.every(connection, self.project)
        now = self.now()
        return [as_served(entry, now) for entry in (own_view.of(stored) if self.has_a_team else stored)]

    def refresh(self, *, everywhere: bool = False, alone: bool = False) -> list[Entry]:
        """Derives the entries from the archive and the journal as they are now, and publishes them."""
        return self.derive(self, everywhere=everywhere, alone=alone)

    def journal(self, *only: type[Change]) -> Journal:
        with self.database.reading() as connection:
            return journal.read(connection, self.project, *only)

    def record(self, *changes: Change) -> None:
        """Appends to the journal. Entries follow at the next `refresh`."""
        stays = (member := self.member()) is not None and member.role is Role.READ
        with self.database.writing() as connection:
            for change in changes:
                kept = _kept_here(change) if stays and isinstance(change, Write) else change
                recording.record(connection, self.project, kept)


def _kept_here(write: Write) -> Write:
    """It shares nothing, even once the laptop has a better token. The person is asked then."""
    steps = tuple(
        msgspec.structs.replace(step, scope=None)
        if isinstance(step, Add | Amend) and step.scope is Scope.PROJECT
        else step
        for step in write.steps
    )
    return msgspec.structs.replace(write, steps=steps, private=True)
