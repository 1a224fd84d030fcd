"""Codex."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from carryforward.agents.launcher import SERVER, Launcher
from carryforward.agents.places import Folders, files, folder_from, recorded_cwd
from carryforward.agents.settings import JsonFile, SettingsFile, value_at
from carryforward.errors import CarryError

TITLE = "Codex"
YOUR_STEP = (
    "Codex skips a hook, without a word, until you trust it: start `codex`, type /hooks, and trust each of ours."
)
_MATCHERS = dict.fromkeys(("PreToolUse", "PostToolUse"), "^(Bash|apply_patch)$")
# In seconds. Codex allows a session's end no more than 3.
_TIMEOUTS = dict.fromkeys(
    ("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop", "PreCompact", *_MATCHERS), 10
) | {"SessionEnd": 3}


def home() -> Path:
    return folder_from("CODEX_HOME", ".codex")


def history(project: Folders) -> Iterator[Path]:
    return (path for path in all_files(project) if path.match("rollout-*.jsonl*") and recorded_cwd(path) in project)


def all_files(project: Folders) -> Iterator[Path]:
    for name in ("sessions", "archived_sessions"):
        yield from files(home() / name, "**/*")


def loads(instructions: Mapping[str, str]) -> tuple[str, ...]:
    return ("AGENTS.md", str((files(home(), "AGENTS.override.md") or [home() / "AGENTS.md"])[0]))


def plan(launcher: Launcher | None) -> list[SettingsFile]:
    hooks, config = JsonFile(home() / "hooks.json"), SettingsFile(home() / "config.toml")
    was = _ours(hooks)
    hooks.set_hooks(launcher.hook("codex") if launcher else None, _TIMEOUTS, _MATCHERS)
    now = _ours(hooks)
    document = _parsed(config)
    # Trust in a hook that changes is void. Without it, `obstacle` can tell that it has to be given again.
    for name in was:
        if was[name] != now.get(name):
            _remove(document, "hooks", "state", name)
    if not launcher:
        _remove(document, "mcp_servers", SERVER)
    elif (server := _table(document, "mcp_servers", SERVER)) is None:
        document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))[SERVER] = launcher.server()
    else:  # the person may have added settings of their own to it
        server.update({name: value for name, value in launcher.server().items() if server.get(name) != value})
    if document != _parsed(config):
        text = tomlkit.dumps(document)
        # A table comes with a blank line before it, and does not take that along when it goes.
        config.after = text if launcher else _without_blank_end(text)
    return [hooks, config]


def obstacle() -> str:
    """Trust is the person's to give, so we only look for it."""
    config = _parsed(SettingsFile(home() / "config.toml"))
    if (_table(config, "features") or {}).get("hooks") is False:
        return f"Remove `hooks = false` from [features] in {home() / 'config.toml'}."
    states = (_table(config, "hooks", "state", name) or {} for name in _ours(JsonFile(home() / "hooks.json")))
    return "" if all(state.get("trusted_hash") and state.get("enabled", True) for state in states) else YOUR_STEP


def has_plugin(name: str) -> bool:
    config = _parsed(SettingsFile(home() / "config.toml"))
    are_off = (_table(config, "features") or {}).get("plugins") is False
    return not are_off and bool((_table(config, "plugins", name) or {}).get("enabled"))


def has_trusted(plugin: str) -> bool:
    """At some time: whether that was for the version now installed, only Codex can tell."""
    states = _table(_parsed(SettingsFile(home() / "config.toml")), "hooks", "state") or {}
    return any(name.startswith(f"{plugin}:") for name in states)


def _ours(hooks: JsonFile) -> dict[str, object]:
    """Our hooks, by the names under which Codex records its trust."""
    found: dict[str, object] = {}
    for event, group, number in hooks.hooks():
        spelled = re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
        path = hooks.path.parent.resolve() / hooks.path.name
        held = hooks.get("hooks", event)[group]
        found[f"{path}:{spelled}:{group}:{number}"] = held.get("matcher"), held["hooks"][number]
    return found


def _parsed(config: SettingsFile) -> tomlkit.TOMLDocument:
    try:
        document = tomlkit.parse((config.before or "").removeprefix("\ufeff"))
    except TOMLKitError as error:
        raise CarryError(f"{config.path}: {error}. Nothing was changed.") from None
    if not isinstance(document.get("mcp_servers", {}), dict):
        raise CarryError(f"{config.path}: mcp_servers should be a table. Nothing was changed.")
    return document


def _table(document: tomlkit.TOMLDocument, *keys: str) -> dict[str, Any] | None:
    table = value_at(document, keys)
    return table if isinstance(table, dict) else None


def _remove(document: tomlkit.TOMLDocument, *keys: str) -> None:
    """With each table that held nothing else."""
    parent = _table(document, *keys[:-1])
    if parent is not None and keys[-1] in parent:
        del parent[keys[-1]]
        if keys[:-1] and not parent:
            _remove(document, *keys[:-1])


def _without_blank_end(text: str) -> str:
    end = text.find("\n", len(text.rstrip()))
    return text if end < 0 else text[: end + 1]
