"""OpenCode's SQLite database, turned into the exports that its reader knows.

Version 2 copies version 1's sessions into tables of its own and leaves the old ones, where version 1 may go on writing.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from carryforward.errors import UnreadableError
from carryforward.transcripts.jsontext import json_value
from carryforward.transcripts.values import Record, record_at, records_at

MAGIC = b"SQLite format 3\0"
# The columns that are read, and that tell this database from any other.
FIRST_VERSION = {
    "session": {"id", "parent_id", "directory", "title", "time_created"},
    "message": {"id", "session_id", "time_created", "data"},
    "part": {"id", "message_id", "session_id", "data"},
}
SECOND_VERSION = {
    "session_v2": {"id", "parent_id", "directory", "title", "time_created"},
    "session_message": {"id", "session_id", "type", "seq", "data"},
}
# A table with these columns has sessions, or messages, whatever it is called.
_SIGNS_OF_HISTORY = ({"directory", "title"}, {"session_id", "data"})
_STREAMED_PARTS = "session_part"  # version 2 has them in the message too, once that is whole
# SQLite's message may quote damaged bytes, and a damaged schema may lack a column.
_DAMAGE = (sqlite3.Error, UnicodeDecodeError, IndexError)

Tables = dict[str, set[str]]  # the columns of each


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                return False
        with _opened(path) as database:
            return bool(_known(_tables(database)))
    except (OSError, UnreadableError):
        return False


def folders(path: Path) -> list[tuple[str, str]]:
    """The id of each session, and where it was held. Raises UnreadableError."""
    with _opened(path) as database:
        tables = _tables(database).keys() & {"session", "session_v2"}
        rows = [dict(row) for table in tables for row in database.execute(f"SELECT * FROM {table}").fetchall()]
    return sorted({(_text(row.get("id")), _text(row.get("directory"))) for row in rows})


def unknown_tables(path: Path) -> list[str]:
    """Those that are not read, and have rows that look like history. Raises UnreadableError."""
    with _opened(path) as database:
        tables = _tables(database)
        known = _known(tables)
        # Late releases of version 1 have this table of version 2, without the sessions that it would belong to.
        expected = {*known, _STREAMED_PARTS, *([] if "session_v2" in tables else ["session_message"])}
        return [
            name
            for name, columns in tables.items()
            if not known or (name not in expected and any(sign <= columns for sign in _SIGNS_OF_HISTORY))
            if database.execute('SELECT 1 FROM "{}" LIMIT 1'.format(name.replace('"', '""'))).fetchall()
        ]


def split(path: Path, only: str | None = None) -> Iterator[tuple[str, str]]:
    """The id and the export of each session that has a message, oldest first. Raises UnreadableError."""
    with _opened(path) as database:
        tables = _tables(database)
        if not (known := _known(tables)):
            raise UnreadableError("OpenCode's database could not be read (it has none of the tables that we know)")
        first, second = _sessions(database, known, "session"), _sessions(database, known, "session_v2")
        copied_at = _copied_at(database) if "kv" in tables else 0
        for name, session in sorted((first | second).items(), key=lambda one: (_text(one[1]["time_created"]), one[0])):
            if only not in (None, name):
                continue
            messages = _second_messages(database, name) if name in second else []
            if name in first:
                copied = {message["id"] for message in messages}
                # One that was there to be copied, and is gone from the copy, was undone in version 2.
                messages += _first_messages(database, name, copied, copied_at if copied else 0)
            if messages:
                yield name, export(_info(session, first.get(name, {})), messages)


def export(info: Record, messages: Iterable[Record]) -> str:
    """With one message a line."""
    return "\n".join([f'{{"info": {_json(info)}, "messages": [', ",\n".join(map(_json, messages)), "]}\n"])


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Read-only. Every query is fetched whole, so no lock is held while the caller works."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda stored: stored.decode("utf-8", "replace")
            yield database
    except _DAMAGE as error:
        raise UnreadableError(f"OpenCode's database could not be read ({error})") from error


def _tables(database: sqlite3.Connection) -> Tables:
    # A virtual table has no root page, and may need a module that this SQLite lacks.
    names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").fetchall()
    return {
        _text(name): {column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", (name,))}
        for (name,) in names
    }


def _known(tables: Tables) -> set[str]:
    """The tables of each version that is there in full."""
    return {
        name
        for version in (FIRST_VERSION, SECOND_VERSION)
        if all(columns <= tables.get(table, set()) for table, columns in version.items())
        for name in version
    }


def _sessions(database: sqlite3.Connection, known: set[str], table: str) -> dict[str, Record]:
    rows = database.execute(f"SELECT * FROM {table}").fetchall() if table in known else []
    return {str(row["id"]): dict(row) for row in rows}


def _copied_at(database: sqlite3.Connection) -> int:
    rows = database.execute("SELECT time_created FROM kv WHERE key = 'migration.v1-v2'").fetchall()
    return next((time for (time,) in rows if isinstance(time, int)), 0)


def _info(session: Record, in_first_version: Record) -> Record:
    """Only what stays the same, so that a session's text changes when its conversation does."""
    info = {
        "id": session["id"],
        "parentID": session["parent_id"],
        "fork": session.get("fork_session_id") and {"sessionID": session["fork_session_id"]},
        "directory": session["directory"],
        "title": session["title"],
        "time": {"created": session["time_created"]},
        "revert": _record(session.get("revert")),
        # It tells a headless run, and is not copied to version 2.
        "permission": records_at(json_value(_text(in_first_version.get("permission")))),
    }
    return {name: value for name, value in info.items() if value}


def _first_messages(database: sqlite3.Connection, session_id: str, but: set[str], since: int) -> list[Record]:
    query = (
        "SELECT id, data FROM message WHERE session_id = ? AND ifnull(time_created, 0) >= ? ORDER BY time_created, id"
    )
    messages = [row for row in database.execute(query, (session_id, since)).fetchall() if row["id"] not in but]
    if not messages:
        return []
    parts = defaultdict[str, list[Record]](list)
    for part in database.execute(
        "SELECT id, message_id, data FROM part WHERE session_id = ? ORDER BY id", (session_id,)
    ):
        parts[part["message_id"]].append({**_record(part["data"]), "id": part["id"]})
    return [
        {
            "info": {**_record(message["data"]), "id": message["id"], "sessionID": session_id},
            "parts": parts[message["id"]],
        }
        for message in messages
    ]


def _second_messages(database: sqlite3.Connection, session_id: str) -> list[Record]:
    rows = database.execute(
        "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq", (session_id,)
    )
    return [{**_record(row["data"]), "id": row["id"], "type": row["type"]} for row in rows.fetchall()]


def _record(stored: object) -> Record:
    """A value that is not a JSON object is kept as text, so that it still reaches the archive."""
    text = _text(stored)
    return record_at(json_value(text)) or ({"unread": text} if text else {})


def _text(stored: object) -> str:
    return stored.decode("utf-8", "replace") if isinstance(stored, bytes) else str(stored or "")


def _json(value: Record) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
