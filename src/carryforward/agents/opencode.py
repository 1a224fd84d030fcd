"""OpenCode."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from carryforward import watchlist
from carryforward.agents.launcher import SERVER, Launcher
from carryforward.agents.places import Folders, files, folder_from, json_in
from carryforward.agents.settings import JsonFile, SettingsFile
from carryforward.errors import UnreadableError
from carryforward.records.session import Problem
from carryforward.transcripts import opencode_db, opencode_storage
from carryforward.transcripts.values import text_at

TITLE = "OpenCode"
YOUR_STEP = "A session that is open needs a restart."
_PLUGIN = Path(__file__).with_name("opencode_plugin.js")


def home() -> Path:
    return folder_from("XDG_CONFIG_HOME", ".config") / "opencode"


def _data() -> Path:
    return folder_from("XDG_DATA_HOME", ".local/share") / "opencode"


def database() -> Path:
    return _data() / (watchlist.variable("OPENCODE_DB") or "opencode.db")


def databases() -> list[Path]:
    """A build of another channel has a database of its own."""
    named = {*files(_data(), "opencode*.db"), database()}
    for path in named:
        watchlist.database(path)
    return sorted(filter(os.path.isfile, named))


def history(project: Folders) -> Iterator[Path]:
    """One database holds every project's sessions. Each says where it was held."""
    stored = set[str]()
    for path in databases():
        with suppress(UnreadableError):  # `unread` reports it
            folders = opencode_db.folders(path)
            stored.update(name for name, _ in folders)
            if any(folder in project for _, folder in folders):
                yield path
    for path in files(_data(), opencode_storage.SESSIONS):
        if path.stem not in stored and text_at(json_in(path), "directory") in project:
            yield path


def unread(project: Folders) -> Iterator[Problem]:
    """Whose sessions a table holds cannot be told without knowing it, so every project hears of it."""
    for path in databases():
        try:
            if tables := opencode_db.unknown_tables(path):
                yield Problem(
                    f"these tables of OpenCode's database are not read: {', '.join(tables)}", source=str(path)
                )
        except UnreadableError as error:
            yield Problem(str(error), source=str(path))


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    personal = files(home(), "AGENTS.md") or [Path.home() / ".claude" / "CLAUDE.md"]
    return ("AGENTS.md" if "AGENTS.md" in instructions else "CLAUDE.md", str(personal[0]))


def plan(launcher: Launcher | None) -> list[SettingsFile]:
    plugin = SettingsFile(home() / "plugins" / "carryforward.js")
    commented = home() / "opencode.jsonc"
    settings = JsonFile(commented if commented.exists() else home() / "opencode.json")
    if launcher:
        given = {"words": launcher.words, "env": launcher.env, "database": str(database())}
        plugin.after = _PLUGIN.read_text(encoding="utf-8").replace("LAUNCHER", json.dumps(given))
        server = {"type": "local", "command": [*launcher.words, "mcp"]}
        settings.set(("mcp", SERVER), server | ({"environment": launcher.env} if launcher.env else {}))
    else:
        plugin.after = None
        settings.set(("mcp", SERVER), None)
    return [plugin, settings]


def obstacle() -> str:
    return ""
