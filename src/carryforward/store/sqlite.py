"""What is particular to SQLite: one file, on one machine."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import BaseFileLock, FileLock
from sqlalchemy import URL, Connection, create_engine, event

from carryforward.errors import CarryError

_WAIT_SECONDS = 60


class SQLite:
    driver_error: type[Exception] = sqlite3.DatabaseError

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)
        url = URL.create("sqlite", database=self.name)
        self.engine = create_engine(url, connect_args={"timeout": _WAIT_SECONDS}, max_overflow=-1, hide_parameters=True)
        event.listen(self.engine, "connect", _set_up)
        event.listen(self.engine, "begin", _begin)
        self._writer = self.engine.execution_options(writes=True)

    def close(self) -> None:
        self.engine.dispose()

    def exists(self) -> bool:
        return self.path.exists()

    def prepare(self) -> None:
        with self.engine.execution_options(bare=True).connect() as connection:
            # It counts only for a new file. Most bytes are in large blobs, and each page is a call to the system.
            connection.exec_driver_sql("PRAGMA page_size = 16384")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def writing(self, _project: str | None) -> AbstractContextManager[Connection]:
        return self._writer.begin()

    def claiming(self) -> AbstractContextManager[Connection]:
        """No row is locked here, so two workers may do one job. They take turns, and the result is the same."""
        return self.engine.execution_options(bare=True).begin()

    def lock(self, name: str) -> BaseFileLock:
        return FileLock(self.path.parent / "locks" / f"{name}.lock", is_singleton=True)

    def wipe_free_space(self, *, in_use: bool) -> None:
        """Deleted rows stay readable in free pages and in the write-ahead log until both are written anew."""
        self._outside_transaction("VACUUM")
        if self._outside_transaction("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise CarryError(f"Another program is reading {self.path}. Close it; the next command will finish.")

    def _outside_transaction(self, statement: str) -> object:
        """Gives the first value of its result, if it has one."""
        with self.engine.execution_options(bare=True).connect() as connection:
            result = connection.exec_driver_sql(statement)
            return result.scalar() if result.returns_rows else None


def _set_up(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, so that DDL is transactional too
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # a line that a teammate takes back is not left in free pages


def _begin(connection: Connection) -> None:
    options = connection.get_execution_options()
    if not options.get("bare"):
        # A writer takes the lock at once: upgrading a read fails without waiting when another writer was first.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
