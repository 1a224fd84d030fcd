"""Gemini CLI."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from carryforward.agents.launcher import SERVER, Launcher
from carryforward.agents.places import Folders, files, folder_from, found, text_in
from carryforward.agents.settings import JsonFile, SettingsFile

TITLE = "Gemini CLI"
YOUR_STEP = (
    "Hooks run only in folders that you have trusted. Our MCP server is marked as trusted, so its tools do not ask."
)
_MATCHERS = {
    "BeforeTool": "^(run_shell_command|write_file|replace)$",
    "AfterTool": "^(run_shell_command|write_file|replace|read_file)$",
}
# In milliseconds.
_TIMEOUTS = dict.fromkeys(("SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd", *_MATCHERS), 10_000)


def home() -> Path:
    return folder_from("GEMINI_CLI_HOME", "") / ".gemini"


def history(project: Folders) -> Iterator[Path]:
    return (path for path in all_files(project) if path.match("session-*.json*"))


def all_files(project: Folders) -> Iterator[Path]:
    # Older versions name a project's folder by a hash alone, from which a subfolder cannot be told.
    hashes = {hashlib.sha256(os.fsencode(folder)).hexdigest() for folder in project.paths}
    for folder in found(home() / "tmp", "*"):
        if folder.name in hashes or text_in(folder / ".project_root").strip() in project:
            yield from files(folder, "chats/*")


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    return ("GEMINI.md", str(home() / "GEMINI.md"))


def plan(launcher: Launcher | None) -> list[SettingsFile]:
    settings = JsonFile(home() / "settings.json")
    settings.set_hooks(launcher.hook("gemini") if launcher else None, _TIMEOUTS, _MATCHERS)
    # Without trust, a headless run is not offered the tools at all.
    settings.set(("mcpServers", SERVER), launcher and {**launcher.server(), "trust": True})
    return [settings]


def obstacle() -> str:
    settings = JsonFile(home() / "settings.json")
    switched_off = settings.get("hooksConfig", "enabled") is False
    return f"Remove hooksConfig.enabled from {settings.path}." if switched_off else ""
