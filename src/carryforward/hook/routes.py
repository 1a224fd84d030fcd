"""A client may reach us by its own settings, by Claude Code's, and by the plug-in. Only the first of these answers.

The settings themselves are read. A record of the install would outlive a removed hook, and none would answer.
"""

from __future__ import annotations

import os

from carryforward.hook import disk
from carryforward.hook.dialects import PLUGIN, Dialect, folder_of, value_at

HOOK_FILES = {
    "claude": "settings.json",
    "codex": "hooks.json",
    "copilot": os.path.join("hooks", "carryforward.json"),
    "cursor": "hooks.json",
}


def is_answered_elsewhere(named: str, call: Dialect) -> bool:
    if call.client == "cursor":
        own_name = {ours: its for its, ours in call.names}.get(call.event, "")
        return _has_hook("cursor", own_name) or (named == PLUGIN and _has_hook("claude", call.event))
    return _has_hook(call.client, call.event) and (call.client != "codex" or _codex_trusts(call.event))


def _has_hook(client: str, event: str) -> bool:
    """One whose program is gone does not count."""
    groups = value_at(disk.load(os.path.join(folder_of(client), HOOK_FILES[client])), "hooks", event)
    for group in groups if isinstance(groups, list) else ():
        for hook in inner if isinstance(inner := value_at(group, "hooks"), list) else [group]:
            start, is_hook, _ = str(value_at(hook, "command")).partition(f" hook {client}")
            if is_hook and "carry" in start:
                import shlex

                return any(os.path.isabs(word) and os.path.isfile(word) for word in shlex.split(start))
    return False


def _codex_trusts(event: str) -> bool:
    """It skips any other hook. A TOML parser is too slow to import, and Codex writes a table for each hook."""
    spelled = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in event)[1:]
    folder = os.path.realpath(folder_of("codex"))
    key = f"{os.path.join(folder, HOOK_FILES['codex'])}:{spelled}:"
    tables = disk.read(os.path.join(folder, "config.toml")).replace("\\\\", "\\").split("\n[")
    return any(key in table and "trusted_hash" in table and "enabled = false" not in table for table in tables)
