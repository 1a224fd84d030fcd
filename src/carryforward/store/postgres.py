"""What is particular to PostgreSQL: many machines, kept in order by advisory locks."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from carryforward import extras
from carryforward.errors import CarryError

_SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")
# A machine that has lost its network gives up its locks within a minute.
_CONNECTION = {"connect_timeout": "5", "keepalives_idle": "30", "keepalives_interval": "10", "keepalives_count": "3"}
_KEPT_CONNECTIONS = 8
_TRUSTED_SECONDS = 1.0
_ALL = "every project"
# Advisory locks are the database's, and two memories may have a schema each in one database.
_KEY = "hashtextextended(concat(current_schema(), ' ', CAST(:{} AS text)), 0)"
_LOCK = text(f"SELECT pg_advisory_lock({_KEY.format('name')})")
_UNLOCK = text(f"SELECT pg_advisory_unlock({_KEY.format('name')})")
_WRITE_ALL = text(f"SELECT pg_advisory_xact_lock({_KEY.format('all')})")
_WRITE_ONE = text(
    f"SELECT pg_advisory_xact_lock_shared({_KEY.format('all')}), pg_advisory_xact_lock({_KEY.format('project')})"
)


class PostgreSQL:
    def __init__(self, given: str) -> None:
        url = _parsed(given)
        try:
            import psycopg
        except ImportError:
            raise CarryError(extras.needed("postgres", by="PostgreSQL")) from None
        self.driver_error: type[Exception] = psycopg.Error
        self.name = URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={**_CONNECTION, **url.query}),
            isolation_level="REPEATABLE READ",
            client_encoding="utf8",
            pool_size=_KEPT_CONNECTIONS,
            max_overflow=-1,  # a thread that holds a lock must never wait for a connection
            hide_parameters=True,
        )
        event.listen(self.engine, "checkout", self._check)
        self._thread = threading.local()

    def close(self) -> None:
        self.engine.dispose()

    def exists(self) -> bool:
        return True

    def prepare(self) -> None:
        with self.engine.connect() as connection:
            if (encoding := connection.scalar(text("SHOW server_encoding"))) not in ("UTF8", "SQL_ASCII"):
                raise CarryError(f"{self.name} has the encoding {encoding}. Create it with `createdb -E UTF8`.")

    @contextmanager
    def writing(self, project: str | None) -> Iterator[Connection]:
        """A writer that names no project shuts out all others, as in SQLite."""
        with self.engine.begin() as connection:
            # Or we would see the database as it was before we waited.
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            connection.execute(_WRITE_ONE if project else _WRITE_ALL, {"all": _ALL, "project": f"write {project}"})
            yield connection
            # A restart frees our locks. What we worked out under them may be stale by now, and must not be stored.
            if holder := getattr(self._thread, "holder", None):
                holder.exec_driver_sql("SELECT 1")

    def claiming(self) -> AbstractContextManager[Connection]:
        return self.engine.execution_options(isolation_level="READ COMMITTED").begin()

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        with self._holder() as holder:
            holder.execute(_LOCK, {"name": name})
            try:
                yield
            finally:
                if not holder.invalidated:
                    with suppress(DBAPIError):  # the lock has gone with its connection
                        holder.execute(_UNLOCK, {"name": name})

    def wipe_free_space(self, *, in_use: bool) -> None:
        """Writes the tables anew. That would stop a team that has them `in_use`, whose rows are only freed."""
        tables = "chunks, journal, digests, entries, derived, transcripts, sources"
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"VACUUM {'' if in_use else 'FULL'} {tables}")

    def _check(self, connection: Any, record: ConnectionPoolEntry, _proxy: object) -> None:
        """One that has lain idle may have outlived a restart. Asking each time would add a third to every read."""
        now = time.monotonic()
        used, record.info["used"] = record.info.get("used", now), now
        if now - used > _TRUSTED_SECONDS:
            try:
                self.engine.dialect.do_ping(connection)
            except self.driver_error as error:
                raise DisconnectionError from error

    @contextmanager
    def _holder(self) -> Iterator[Connection]:
        """All of a thread's locks are on one connection, which is what lets it take one twice."""
        if holder := getattr(self._thread, "holder", None):
            yield holder
            return
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as holder:
            self._thread.holder = holder
            try:
                yield holder
            finally:
                self._thread.holder = None


def _parsed(given: str) -> URL:
    with suppress(ArgumentError, ValueError):
        url = make_url(given)
        if url.drivername.lower() in _SCHEMES:
            return url
    # It is not repeated, since it may hold a password.
    raise CarryError("CARRY_DATABASE_URL must look like postgresql://user:password@host/database. Unset it for SQLite.")
