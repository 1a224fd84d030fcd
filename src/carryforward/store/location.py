"""Where a home's rows are. An agent that is started from the desktop does not have the shell's variables."""

import os
from pathlib import Path

from carryforward.decoding import decode
from carryforward.errors import CarryError, UnreadableError

URL_VARIABLE = "CARRY_DATABASE_URL"
# Beside the teams' tokens, since it may hold a password. Empty where the person has chosen the home's own file.
_FILE = Path("connections", "database")


def url(home: Path) -> str:
    """That of a PostgreSQL database, or nothing for the home's own file."""
    return os.environ.get(URL_VARIABLE, "").strip() or remembered(home) or ""


def remembered(home: Path) -> str | None:
    try:
        return decode((home / _FILE).read_bytes()).strip()
    except FileNotFoundError:
        return None
    except UnreadableError as error:
        raise CarryError(f"{home / _FILE}: {error}") from None


def remember(home: Path, address: str) -> None:
    path = home / _FILE
    for folder in (home, path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.touch(mode=0o600)
    partial.write_text(address, encoding="utf-8")
    partial.replace(path)


def is_same_database(one: str, other: str) -> bool:
    """Whatever the user and the password, which may be changed."""
    return one.rpartition("@")[2].partition("?")[0] == other.rpartition("@")[2].partition("?")[0]
