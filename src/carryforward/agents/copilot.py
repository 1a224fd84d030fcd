"""Copilot: its chat in VS Code, and its command line."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from carryforward.agents.launcher import SERVER, Launcher
from carryforward.agents.places import Folders, editor_workspaces, files, folder_from, recorded_cwd
from carryforward.agents.settings import FlatHooksFile, JsonFile, SettingsFile
from carryforward.hook.routes import HOOK_FILES

TITLE = "Copilot CLI"
YOUR_STEP = "A session that is open needs a restart."
# Events and tools have Claude Code's names, for which Copilot sends payloads like Claude Code's.
_MATCHERS = {"PreToolUse": "Bash|Read|Edit|Write", "PostToolUse": "Bash"}
_EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd", *_MATCHERS)
_TIMEOUTS = dict.fromkeys(_EVENTS, 10)  # in seconds


def home() -> Path:
    return folder_from("COPILOT_HOME", ".copilot")


def history(project: Folders) -> Iterator[Path]:
    for workspace in editor_workspaces(project):
        yield from files(workspace, "chatSessions/*.json*")
    logs = files(_sessions(), "*/events.jsonl")
    yield from (path for path in logs if recorded_cwd(path) in project)


def all_files(project: Folders) -> Iterator[Path]:
    for workspace in editor_workspaces(project):
        yield from files(workspace, "chatSessions/*")
    yield from (*files(_sessions(), "*"), *files(_sessions(), "*/events*"))


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    return ("AGENTS.md", "CLAUDE.md", "GEMINI.md")


def plan(launcher: Launcher | None) -> list[SettingsFile]:
    hooks, servers = FlatHooksFile(home() / HOOK_FILES["copilot"]), JsonFile(home() / "mcp-config.json")
    hooks.set_hooks(launcher.hook("copilot") if launcher else None, _TIMEOUTS, _MATCHERS)
    servers.set(("mcpServers", SERVER), launcher and {"type": "local", **launcher.server(), "tools": ["*"]})
    return [hooks, servers]


def obstacle() -> str:
    settings = JsonFile(home() / "settings.json")
    return f"Remove disableAllHooks from {settings.path}." if settings.get("disableAllHooks") else ""


def _sessions() -> Path:
    return home() / "session-state"
