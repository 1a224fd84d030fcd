"""The plug-in in `plugin/`: Claude Code's own copy of it, and what an agent that has it from the marketplace needs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from carryforward import watchlist
from carryforward.agents import claude, codex, copilot
from carryforward.agents.launcher import OUR_HOOK, SERVER, Launcher
from carryforward.agents.places import files, text_in
from carryforward.agents.settings import JsonFile, SettingsFile, value_at
from carryforward.errors import CarryError
from carryforward.hook import disk

PLUGIN = "carry@carryforward"  # as the agents name the one from the marketplace
FOLDER = Path(__file__).with_name("plugin")
REMOVAL = {"claude": "uninstall", "codex": "remove", "copilot": "uninstall"}  # each one's `plugin` command for it
_MANIFEST, _HOOKS, _SERVERS = ".claude-plugin/plugin.json", "hooks/hooks.json", ".mcp.json"
_LONGEST_WAIT = 20  # seconds


def is_enabled(client: str) -> bool:
    """Whether the person has installed it from the marketplace, for all their projects."""
    if client == "codex":
        return codex.has_plugin(PLUGIN)
    home = {"claude": claude.home(), "copilot": copilot.home()}.get(client)
    return bool(home and JsonFile(home / "settings.json").get("enabledPlugins", PLUGIN))


def copy_folder() -> Path:
    """Claude Code loads a plug-in from here with no marketplace, unless it has one of the same name."""
    return claude.home() / "skills" / SERVER


def has_copy() -> bool:
    return _is_ours(copy_folder())


def copy(launcher: Launcher | None) -> list[SettingsFile]:
    """The plug-in with the full command in place of `carry`, or with None taken out."""
    if not (launcher or has_copy()):
        return []
    skills = [path.relative_to(FOLDER).as_posix() for path in files(FOLDER, "skills/*/SKILL.md")]
    texts = {name: (FOLDER / name).read_text(encoding="utf-8") for name in (_MANIFEST, _HOOKS, _SERVERS, *skills)}
    if launcher:
        texts[_HOOKS] = _hooks(texts[_HOOKS], launcher.hook("plugin"))
        texts[_SERVERS] = json.dumps({"mcpServers": {SERVER: claude.server(launcher)}}) + "\n"
    planned = [SettingsFile(copy_folder() / name) for name in texts]
    for file, text in zip(planned, texts.values(), strict=True):
        file.after = text if launcher else None
    return planned


def why_no_copy() -> str:
    """Why Claude Code is better served through its settings, if it is."""
    if f"mcp__{SERVER}" in json.dumps(JsonFile(claude.home() / "settings.json").get("permissions")):
        return f"your permissions name mcp__{SERVER}, and a plug-in's tools have other names"
    if has_copy():
        return ""
    if any(path.is_file() for path in copy_folder().rglob("*")):
        return f"{copy_folder()} holds something else"
    if not (command := shutil.which("claude")):
        return "`claude` is not on the PATH"
    try:
        done = subprocess.run(
            [command, "plugin", "--help"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_WAIT
        )
    except (OSError, subprocess.TimeoutExpired):
        return "`claude plugin --help` does not answer"
    return "" if b"skills-dir" in done.stdout else "this Claude Code loads no plug-in from its skills folder"


def server_is_a_second() -> bool:
    """Of two servers of one name, Codex and Copilot start one. Claude Code would list each tool twice."""
    root = os.environ.get("CLAUDE_PLUGIN_ROOT")
    if not root or "COPILOT_PLUGIN_ROOT" in os.environ or not _is_ours(Path(root)):
        return False
    return bool(value_at(disk.load(str(claude.state_file())), ("mcpServers", SERVER)))


def copilots_folder() -> Path:
    """Copilot starts a plug-in's server in the plug-in's folder, and tells it only the session's id."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    session = disk.file_name(os.environ.get("COPILOT_AGENT_SESSION_ID", ""))
    try:
        record = YAML(typ="safe").load(text_in(copilot.home() / "session-state" / session / "workspace.yaml"))
    except YAMLError:
        record = None
    if not isinstance(folder := value_at(record, ("cwd",)), str):
        raise CarryError("Copilot has not said which folder this session is in. Use `carry` in the shell instead.")
    return Path(folder)


def _hooks(text: str, command: str) -> str:
    """An event a line, for the person to read. The hook that looks for `carry` on the PATH is left out."""
    lines = []
    for event, groups in json.loads(text)["hooks"].items():
        (group,) = [group for group in groups if OUR_HOOK.search(group["hooks"][0]["command"])]
        group["hooks"][0] |= {"command": command, **claude.shell()}
        lines.append(f'  "{event}": {json.dumps([group])}')
    return '{"hooks": {\n' + ",\n".join(lines) + "\n}}\n"


def _is_ours(folder: Path) -> bool:
    return bool(value_at(disk.load(watchlist.file(folder / _MANIFEST)), ("author", "name")) == "carryforward")
