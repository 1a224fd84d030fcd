"""Adds lines to the end of an archived transcript, in plain SQL: importing SQLAlchemy costs more than all of a turn."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cramjam import zstd
from msgspec import Struct

from carryforward.store import packing

_SMALL = 500_000  # bytes; a chunk under this is packed again with the new lines, since small ones compress badly
_WAIT_SECONDS = 60


class End(Struct, frozen=True):
    """A transcript's last chunk. While that is the same, nothing else has added to it."""

    first_line: int
    checksum: int

    @classmethod
    def of(cls, chunks: packing.Chunks) -> "End":
        return cls(max(chunks), zlib.crc32(chunks[max(chunks)]))


class Archive:
    def __init__(self, connection: sqlite3.Connection, project: str, name: str) -> None:
        self._run, self._project, self._name = connection.execute, project, name

    def revision(self) -> str:
        return str(self._run("SELECT version_num FROM alembic_version").fetchone()[0])

    def tombstones(self) -> list[tuple[bool, str]]:
        """The bodies of those that have been carried out, each with whether that was in this project."""
        return self._run("SELECT project = ?, body FROM journal WHERE type = 'Tombstone'", [self._project]).fetchall()

    def project_name(self) -> str:
        return str(self._run("SELECT name FROM projects WHERE id = ?", [self._project]).fetchone()[0])

    def append(self, end: End, lines: bytes) -> End | None:
        """None, with nothing done, unless it still ends there. Its digest goes, and is made again when it is needed."""
        last = self._run(
            "SELECT transcript, first_line, data FROM chunks WHERE transcript = "
            "(SELECT id FROM transcripts WHERE project = ? AND name = ? AND live) ORDER BY first_line DESC LIMIT 1",
            [self._project, self._name],
        ).fetchone()
        if not last or End.of({last[1]: last[2]}) != end:
            return None
        transcript, line, old = last[0], last[1], bytes(zstd.decompress(last[2]))
        chunks = (
            packing.pack(old + lines, 0, line) if len(old) < _SMALL else packing.pack(lines, 0, line + old.count(b"\n"))
        )
        for first_line, data in chunks.items():
            self._run(
                "REPLACE INTO chunks (transcript, first_line, data) VALUES (?, ?, ?)", [transcript, first_line, data]
            )
        self._run("DELETE FROM digests WHERE transcript = ?", [transcript])
        self._run(
            "INSERT INTO changes (project, subject, name) VALUES (?, 'transcript', ?)", [self._project, self._name]
        )
        return End.of(chunks)


@contextmanager
def writing(file: Path, project: str, name: str) -> Iterator[Archive]:
    """One transaction. It raises `sqlite3.Error` for a store that is not as it expects."""
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", _WAIT_SECONDS, uri=True)) as connection, connection:
        connection.execute("BEGIN IMMEDIATE")
        yield Archive(connection, project, name)
