"""The hook's own files in the home. All but those under cache/ survive when the cache is deleted."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PRIVATE_VARIABLE = "CARRY_PRIVATE"
FOLDER_VARIABLE = "CARRY_MCP_FOLDER"  # the project's, from a client that starts our server elsewhere
PRIVATE = "private"
LIFTED = "lifted"
MISSED = "missed"  # an empty file for each session that could not be queued
FOLLOW_UP = "follow-up"  # in place of a client: the outcome of what the worker does after a capture
# A file for each project that is connected to a team's server.
CONNECTIONS = "connections"
FOLDER_MAP = os.path.join("cache", "folders.json")
IDLE = os.path.join("cache", "idle")  # what an ingest says while nothing is new
# The number changes with the format, so that a table from before an upgrade counts as missing.
TABLE = "hook-3.tsv"
_LONGEST_NAME = 100


def default_home() -> str:
    """As `config.default_home`, whose library is too slow to import here."""
    if named := os.environ.get("CARRY_HOME"):
        return os.path.abspath(os.path.expanduser(named))
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA", ""), "carryforward")
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.join(os.environ.get("XDG_DATA_HOME", "").strip() or os.path.expanduser(usual), "carryforward")


def live(home: str, *parts: str) -> str:
    return os.path.join(home, "live", *parts)


def file_name(session: str) -> str:
    """A session's id comes from outside, and must not lead out of a folder."""
    return "".join(c if c.isascii() and (c.isalnum() or c in "-_") else "_" for c in session[:_LONGEST_NAME])


def pause_file(home: str) -> str:
    return live(home, "paused")


def receipt_file(home: str) -> str:
    """What `carry install` found in the agents' folders. Without it, nothing was ever installed."""
    return live(home, "installed.json")


def asked_file(home: str) -> str:
    """It marks that the question about a model came up, though there was no model to offer."""
    return live(home, "question-asked")


def plugin_file(home: str) -> str:
    """It holds the time at which the plug-in in Claude Code last asked for work."""
    return live(home, "plugin-seen")


def private_file(home: str, session: str) -> str:
    """It marks a session that is never captured, and holds the path of its transcript."""
    return live(home, PRIVATE, file_name(session))


def lifted_file(home: str, session: str, entry: str) -> str:
    """It marks that the person has lifted an entry's guard for one session."""
    return live(home, LIFTED, f"{file_name(session)}.{entry}")


def behind_file(home: str, project: str) -> str:
    """It marks that the archive has turns from which the project's entries have not been derived yet."""
    return live(home, "behind", project)


def rule_file(home: str, project: str) -> str:
    """It marks that one of those turns states a rule."""
    return behind_file(home, project) + ".rule"


def is_asked_for_privacy() -> bool:
    return os.environ.get(PRIVATE_VARIABLE, "").lower() not in ("", "0", "false", "no")


def is_private(home: str, session: str) -> bool:
    return bool(session) and os.path.exists(private_file(home, session))


def outcome_file(home: str, client: str) -> str:
    return live(home, "outcomes", client)


def stamp(path: str) -> str:
    """Changes when the file does. Empty where there is none."""
    try:
        state = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{state.st_size}:{state.st_mtime_ns}"


def listed(folder: str) -> list[str]:
    """The paths in a folder, less those that are still being written."""
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    except OSError:
        return []


def read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "surrogateescape")
    except (OSError, ValueError):
        return ""


def load(path: str) -> Any:
    """The JSON in a file, or None."""
    try:
        return json.loads(read(path))
    except ValueError:
        return None


def save(path: str, value: object, *, append: bool = False) -> bool:
    """Writes one line of JSON, whole or not at all. A full disk is no reason to keep a session from its brief."""
    folder, name = os.path.split(path)
    target = path if append else os.path.join(folder, f".{name}.{os.getpid()}")
    try:
        _make(folder)
        with open(target, "ab" if append else "wb") as file:
            file.write(json.dumps(value).encode() + b"\n")
        if not append:
            os.replace(target, path)
    except OSError:
        if not append:
            remove(target)
        return False
    return True


def touch(path: str) -> bool:
    """An empty file needs no room, so a full disk mostly allows it."""
    try:
        _make(os.path.dirname(path))
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def prepare_for_a_full_disk(home: str) -> None:
    """A new folder does need room."""
    for name in (PRIVATE, MISSED):
        _make(live(home, name))


def remove(path: str) -> None:
    try:  # noqa: SIM105
        os.remove(path)
    except OSError:
        pass


def _make(folder: str) -> None:
    """Unlike `os.makedirs`, it keeps every new folder private: the first may be the home itself."""
    if not os.path.isdir(folder) and folder != os.path.dirname(folder):
        _make(os.path.dirname(folder))
        os.makedirs(folder, mode=0o700, exist_ok=True)
