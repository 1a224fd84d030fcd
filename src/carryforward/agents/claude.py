"""Claude Code."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from carryforward import repository, watchlist
from carryforward.agents.launcher import SERVER, Launcher
from carryforward.agents.places import Folders, files, folder_from, recorded_cwd, text_in
from carryforward.agents.settings import JsonFile, SettingsFile

TITLE = "Claude Code"
YOUR_STEP = "Hooks run only in folders that you have trusted. A session that is open needs a restart."
_TOOLS = "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit"
# Our own tools too, under either name: only a hook can spare those that read a prompt for permission.
_MATCHERS = {
    "PreToolUse": f"^({_TOOLS}|mcp__plugin_carry_carry__.*|mcp__carry__.*)$",
    "PostToolUse": f"^({_TOOLS})$",
    "PostToolUseFailure": f"^({_TOOLS})$",
}
# In seconds. A session's end gets 1.5 unless it is given more, and being cancelled would kill the worker too.
_TIMEOUTS = dict.fromkeys(
    ("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd", *_MATCHERS), 10
)
_OWN_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_COPY = f"{SERVER}@skills-dir"  # its name for the plug-in that `carry install` writes
_MOD = Path(__file__).with_name("claude_mod.js")
_MANIFEST = {"name": "carryforward-reader", "version": "1.0.0", "description": "Reads finished sessions for carry."}


def home() -> Path:
    return folder_from("CLAUDE_CONFIG_DIR", ".claude")


def state_file() -> Path:
    return (home() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"


def history(project: Folders) -> Iterator[Path]:
    for folder in project.named_after(home() / "projects"):
        for path in files(folder, "*.jsonl"):
            if recorded_cwd(path) in project:
                yield path
                yield from subagent_logs(path)


def all_files(project: Folders) -> Iterator[Path]:
    for folder in project.spelled_in(home() / "projects"):
        yield from (*files(folder, "*"), *files(folder, "*/*.jsonl*"))


def is_subagent(log: Path) -> bool:
    return log.name.startswith("agent-")


def subagent_logs(transcript: Path) -> list[Path]:
    folder = transcript.with_suffix("")
    return files(folder, "subagents/*.jsonl") if os.path.isdir(watchlist.file(folder)) else []  # noqa: PTH112 (quicker)


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    imports_agents = any("@AGENTS.md" in instructions.get(name, "") for name in _OWN_FILES)
    shared = ["AGENTS.md"] if imports_agents or instructions.keys().isdisjoint(_OWN_FILES) else []
    personal = [path for path in files(home(), "rules/**/*.md") if repository.is_for_all_paths(text_in(path))]
    return (*_OWN_FILES, *shared, *repository.opening_rules(instructions), *map(str, [home() / "CLAUDE.md", *personal]))


def plan(launcher: Launcher | None) -> list[SettingsFile]:
    settings = JsonFile(home() / "settings.json")
    settings.set_hooks(launcher.hook("claude") if launcher else None, _TIMEOUTS, _MATCHERS)
    for event, group, number in settings.hooks():
        for key, value in shell().items():
            settings.set(("hooks", event, group, "hooks", number, key), value)
    state = JsonFile(state_file())
    state.set(("mcpServers", SERVER), launcher and server(launcher))
    return [settings, state]


def shell() -> dict[str, str]:
    """On Windows our command is for PowerShell, and Claude Code would give it to Git's bash."""
    return {"shell": "powershell"} if sys.platform == "win32" else {}


def server(launcher: Launcher) -> dict[str, object]:
    """Without alwaysLoad the model sees the tools' names, but not how to call them."""
    return {"type": "stdio", **launcher.server(), "alwaysLoad": True}


def reader(launcher: Launcher | None) -> list[SettingsFile]:
    """The plug-in through which its model reads sessions. It is apart from the other, since it needs a yes."""
    given = json.dumps({"words": launcher.words, "env": launcher.env}) if launcher else ""
    texts = {
        ".claude-plugin/plugin.json": json.dumps(_MANIFEST) + "\n",
        "hooks/hooks.json": json.dumps({"modules": ["./carry.js"]}) + "\n",
        "hooks/carry.js": _MOD.read_text(encoding="utf-8").replace("LAUNCHER", given),
    }
    planned = [SettingsFile(home() / "skills" / _MANIFEST["name"] / name) for name in texts]
    for file, text in zip(planned, texts.values(), strict=True):
        file.after = text if launcher else None
    return planned


def obstacle() -> str:
    settings = JsonFile(home() / "settings.json")
    if settings.get("enabledPlugins", _COPY) is False and (home() / "skills" / SERVER).exists():
        return f"Run `claude plugin enable {_COPY}`."
    return f"Remove disableAllHooks from {settings.path}." if settings.get("disableAllHooks") else ""
