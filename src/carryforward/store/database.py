"""Opens the database, brings it up to today's format, and hands out transactions and locks."""

import copy
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError

from carryforward.errors import CarryError, UnavailableError
from carryforward.store import access, location
from carryforward.store.access import Access
from carryforward.store.schema import REVISION
from carryforward.store.sqlite import SQLite

if TYPE_CHECKING:
    from carryforward.store.postgres import PostgreSQL

FILE = "carry.db"


class Database:
    def __init__(self, home: Path, url: str | None = None) -> None:
        """`url` names a PostgreSQL database, or is empty for the home's own file. By default, the home's."""
        url = location.url(home) if url is None else url
        self.backend: SQLite | PostgreSQL
        if url:
            from carryforward.store import postgres

            self.backend = postgres.PostgreSQL(url)
        else:
            self.backend = SQLite(home / FILE)
        self.shared = bool(url)  # other machines may write to it
        self.access: Access | None = None
        try:
            if not self.backend.exists() or self._revision() != REVISION:
                with self.lock("migrate"):
                    self._migrate()
        except BaseException:
            self.close()
            raise

    def __str__(self) -> str:
        return self.backend.name

    def close(self) -> None:
        self.backend.close()

    def at(self, caller: Access | None) -> Self:
        """The same database, as that caller sees it."""
        view = copy.copy(self)
        view.access = caller
        return view

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view. It neither blocks a writer nor waits for one."""
        with self._plain_errors(), self.backend.engine.connect() as connection:
            yield access.take(connection, self.access)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A project has one writer at a time. So its changes commit in the order of their numbers."""
        with self._plain_errors(), self.backend.writing(self.access.project if self.access else None) as connection:
            yield access.take(connection, self.access)

    @contextmanager
    def claiming(self) -> Iterator[Connection]:
        """For the queue alone: it can hold a row for long without keeping a project's writers out."""
        with self._plain_errors(), self.backend.claiming() as connection:
            yield connection

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Held against everyone who uses this database, and freed if we die. A thread may take it twice."""
        held: AbstractContextManager[object] = self.backend.lock(name)
        with self._plain_errors(), held:
            yield

    def wipe_free_space(self) -> None:
        with self._plain_errors():
            self.backend.wipe_free_space(in_use=self.access is not None)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise  # our bug, and nothing that the person could fix
        except (DBAPIError, self.backend.driver_error) as error:
            # Only the first line: PostgreSQL's details may quote a row.
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise UnavailableError(f"The store {self} cannot be used: {cause}") from error

    def _revision(self) -> str | None:
        # Asked in plain SQL, because importing Alembic takes longer than most commands.
        with self.reading() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
            return revision

    def _migrate(self) -> None:
        revision = self._revision()
        if revision == REVISION:  # another process did it while we waited
            return
        if revision and not (revision.isdecimal() and len(revision) == len(REVISION)):
            raise CarryError(f"{self} holds another program's tables. Give carryforward a database of its own.")
        if revision and revision > REVISION:
            raise CarryError(
                f"{self} was written by a newer carryforward: it has format {revision}, and this version reads up to "
                f"{REVISION}. Upgrade to open it. Nothing was changed."
            )
        from alembic import command
        from alembic.config import Config

        with self._plain_errors():
            self.backend.prepare()
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
