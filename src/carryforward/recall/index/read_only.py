"""A look into the home's own SQLite file, in plain SQL: importing SQLAlchemy takes ten times as long as a search.

It only reads, and raises `sqlite3.Error` for a store that is not as it expects.
"""

import json
import sqlite3
from collections.abc import Collection
from pathlib import Path

import msgspec

from carryforward.entries.entry import Entry
from carryforward.entries.requests import Request
from carryforward.kinds import Status

_DECODER = msgspec.json.Decoder(Entry)


def mark(home: Path, revision: str) -> str:
    """Changes when the store has to be opened properly: to migrate it, or to carry out a tombstone."""
    return " ".join([revision, *sorted(path.stem for path in (home / "tombstones").glob("*"))])


class ReadOnlyStore:
    """One consistent view."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._connection = sqlite3.connect(f"{(home / 'carry.db').as_uri()}?mode=rw", uri=True, isolation_level=None)
        self._connection.execute("BEGIN")

    def close(self) -> None:
        self._connection.close()

    def mark(self) -> str:
        return mark(self._home, "".join(self._column("SELECT version_num FROM alembic_version")))

    def project_named(self, name: str) -> str:
        return "".join(self._column("SELECT id FROM projects WHERE name = ?", name))

    def last_change(self, project: str) -> int:
        return int(self._column("SELECT coalesce(max(seq), 0) FROM changes WHERE project = ?", project)[0])

    def withholds(self) -> bool:
        """Whether any request to forget is waiting, in whichever project."""
        return bool(self._column("SELECT name FROM derived WHERE name = ? AND body != '[]'", Request.__name__))

    def entries(self, project: str) -> list[Entry]:
        return self._entries(project, "true")

    def entries_named(self, project: str, ids: Collection[str]) -> list[Entry]:
        return self._entries(project, "id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def replaced_entries(self, project: str) -> list[Entry]:
        return self._entries(project, "instr(body, ?)", f'"status":"{Status.SUPERSEDED}"')

    def _entries(self, project: str, condition: str, *values: str) -> list[Entry]:
        """Highest carry value first."""
        bodies = self._column(f"SELECT body FROM entries WHERE project = ? AND {condition}", project, *values)
        return sorted(map(_DECODER.decode, bodies), key=lambda entry: (-entry.carry_value, entry.id))

    def _column(self, query: str, *values: str) -> list[str]:
        return [row[0] for row in self._connection.execute(query, values)]
