"""OpenCode's SQLite database, turned into the exports that its reader knows."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from carryforward.readers.jsontext import json_value
from carryforward.readers.values import Record, record_at, records_at
from carryforward.records.errors import UnreadableError

MAGIC = b"SQLite format 3\0"
# The columns that are read, and that tell this database from any other.
COLUMNS = {
    "session": {"id", "parent_id", "directory", "title", "time_created"},
    "message": {"id", "session_id", "time_created", "data"},
    "part": {"id", "message_id", "session_id", "data"},
}
# SQLite's message may quote damaged bytes, and a damaged schema may lack a column.
_DAMAGE = (sqlite3.Error, UnicodeDecodeError, IndexError)


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                return False
        with closing(_connect(path)) as database:
            return all(
                columns <= {row["name"] for row in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}
                for table, columns in COLUMNS.items()
            )
    except (OSError, *_DAMAGE):
        return False


def split(path: Path) -> Iterator[tuple[str, str]]:
    """The id and the export of each session that has a message, oldest first, with one message a line."""
    try:
        with closing(_connect(path)) as database:
            for session in database.execute("SELECT * FROM session ORDER BY time_created, id").fetchall():
                if rows := [_json(message) for message in _messages(database, session["id"])]:
                    head = f'{{"info": {_json(_info(dict(session)))}, "messages": ['
                    yield str(session["id"]), "\n".join([head, ",\n".join(rows), "]}\n"])
    except _DAMAGE as error:
        raise UnreadableError(f"OpenCode's database could not be read ({error})") from error


def _connect(path: Path) -> sqlite3.Connection:
    """Read-only. Every query is fetched whole, so no lock is held while the caller works."""
    database = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    database.row_factory = sqlite3.Row
    database.text_factory = lambda stored: stored.decode("utf-8", "replace")
    return database


def _info(session: Record) -> Record:
    """Only what stays the same, so that a session's text changes when its conversation does."""
    info = {
        "id": session["id"],
        "parentID": session["parent_id"],
        "directory": session["directory"],
        "title": session["title"],
        "time": {"created": session["time_created"]},
        "revert": _record(session.get("revert")),
        "permission": records_at(json_value(_text(session.get("permission")))),  # tells a headless run
    }
    return {name: value for name, value in info.items() if value}


def _messages(database: sqlite3.Connection, session_id: str) -> list[Record]:
    messages = database.execute(
        "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", (session_id,)
    ).fetchall()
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


def _record(stored: object) -> Record:
    """A value that is not a JSON object is kept as text, so that it still reaches the archive."""
    text = _text(stored)
    return record_at(json_value(text)) or ({"unread": text} if text else {})


def _text(stored: object) -> str:
    return stored.decode("utf-8", "replace") if isinstance(stored, bytes) else str(stored or "")


def _json(value: Record) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
