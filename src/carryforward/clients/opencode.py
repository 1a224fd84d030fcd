"""OpenCode."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from carryforward.clients.launcher import SERVER, Launcher
from carryforward.clients.places import Folders, folder_from
from carryforward.clients.settings import File, JsonFile

TITLE = "OpenCode"
YOUR_STEP = "A session that is open needs a restart."
_PLUGIN = Path(__file__).with_name("opencode_plugin.js")


def home() -> Path:
    return folder_from("XDG_CONFIG_HOME", ".config") / "opencode"


def database() -> Path:
    return folder_from("XDG_DATA_HOME", ".local/share") / "opencode" / (os.environ.get("OPENCODE_DB") or "opencode.db")


def history(project: Folders) -> Iterator[Path]:
    """One database holds every project's sessions. Each says where it was held."""
    try:
        with closing(sqlite3.connect(f"{database().as_uri()}?mode=ro", uri=True)) as connection:
            folders = connection.execute("SELECT DISTINCT directory FROM session").fetchall()
    except sqlite3.Error:
        return
    if any(folder in project for (folder,) in folders):
        yield database()


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    return ("AGENTS.md",) if "AGENTS.md" in instructions else ("CLAUDE.md",)


def plan(launcher: Launcher | None) -> list[File]:
    plugin = File(home() / "plugins" / "carryforward.js")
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
