"""Opens the database, brings it up to today's format, and hands out transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError, IntegrityError

from carryforward.records.errors import CarryError
from carryforward.store.schema import REVISION

FILE = "carry.db"
_WAIT_SECONDS = 60


class Database:
    def __init__(self, home: Path) -> None:
        self.path = home / FILE
        url = URL.create("sqlite", database=str(self.path))
        self.engine = create_engine(url, connect_args={"timeout": _WAIT_SECONDS})
        event.listen(self.engine, "connect", _set_up_sqlite)
        event.listen(self.engine, "begin", _begin_sqlite)
        try:
            if not self.path.exists() or self._revision() != REVISION:
                with FileLock(home / "migrate.lock"):
                    self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view. It neither blocks a writer nor waits for one."""
        with self._plain_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._plain_errors(), self.engine.execution_options(writes=True).begin() as connection:
            yield connection

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise  # our bug, and nothing that the person could fix
        except (DatabaseError, sqlite3.DatabaseError) as error:
            raise CarryError(f"The store {self.path} cannot be used: {getattr(error, 'orig', error)}") from error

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
        if revision and revision > REVISION:
            raise CarryError(
                f"{self.path} was written by a newer carryforward (format {revision}). Upgrade to open it."
            )
        from alembic import command
        from alembic.config import Config

        with self._plain_errors():
            self.outside_transaction("PRAGMA journal_mode = WAL")
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def wipe_free_space(self) -> None:
        """Deleted rows stay readable in free pages and in the write-ahead log until both are written anew."""
        with self._plain_errors():
            self.outside_transaction("VACUUM")
            if self.outside_transaction("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise CarryError(f"Another program is reading {self.path}. Close it; the next command will finish.")

    def outside_transaction(self, statement: str) -> object:
        """Gives the first value of its result, if it has one."""
        with self.engine.execution_options(bare=True).connect() as connection:
            result = connection.exec_driver_sql(statement)
            return result.scalar() if result.returns_rows else None


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, so that DDL is transactional too
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    options = connection.get_execution_options()
    if not options.get("bare"):
        # A writer takes the lock at once: upgrading a read fails without waiting when another writer was first.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
