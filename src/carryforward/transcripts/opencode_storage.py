"""The `storage` folder that OpenCode had before its database: a file for each session, message and part."""

from pathlib import Path

from carryforward.transcripts import opencode_db
from carryforward.transcripts.jsontext import json_value
from carryforward.transcripts.values import Record, dig, record_at, text_at

SESSIONS = "storage/session/*/ses*.json"


def is_session(path: Path) -> bool:
    return path.match(SESSIONS)


def export(path: Path) -> str:
    """The session that this file describes, gathered from the files around it. Raises OSError."""
    info, storage = record_in(path), path.parents[2]
    messages = [
        {"info": message, "parts": _records_under(storage / "part", message)}
        for message in sorted(_records_under(storage / "message", info), key=_order)
    ]
    return opencode_db.export(info, messages)


def record_in(path: Path) -> Record:
    return record_at(json_value(path.read_text(encoding="utf-8", errors="replace")))


def _records_under(folder: Path, owner: Record) -> list[Record]:
    name = text_at(owner, "id")
    return [record_in(path) for path in sorted((folder / name).glob("*.json"))] if name.isidentifier() else []


def _order(message: Record) -> int:
    created = dig(message, "time", "created")
    return created if isinstance(created, int) else 0
