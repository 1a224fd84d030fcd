import json
import re
import subprocess
from pathlib import Path

import pytest

import carryforward
from carryforward.agents import marketplace
from carryforward.errors import CarryError
from carryforward.upkeep import doctor
from tests.agents.test_install import CODEX_EVENTS, THEIRS, snapshot, write

ROOT = Path(__file__).parents[2]
COPY = ".claude/skills/carry"
ENABLED = json.dumps({"enabledPlugins": {"carry@carryforward": True}})
HOOKS = json.loads((marketplace.FOLDER / "hooks/hooks.json").read_text(encoding="utf-8"))["hooks"]


@pytest.fixture(autouse=True)
def program(tmp_path, monkeypatch):
    """Puts one on a PATH that at first has only a Claude Code that loads plug-ins."""

    def put(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (folder / name).chmod(0o755)

    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    put("claude", "echo 'init: auto-loads as <name>@skills-dir'")
    return put


def findings(home):
    return {found.check: found for check in doctor.OF_THE_MACHINE.values() for found in check(home)}


def run_hook(hook, key="command"):
    done = subprocess.run(["/bin/sh", "-c", hook[key]], capture_output=True, text=True, check=False)
    return done.returncode, done.stdout


def test_the_marketplace_offers_the_packages_own_plugin_at_its_version():
    listing = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text(encoding="utf-8"))
    (offered,) = listing["plugins"]
    manifest = json.loads((ROOT / offered["source"] / ".claude-plugin/plugin.json").read_text(encoding="utf-8"))
    assert (ROOT / offered["source"]).samefile(marketplace.FOLDER)
    assert f"{manifest['name']}@{listing['name']}" == f"{offered['name']}@carryforward" == marketplace.PLUGIN
    assert manifest["version"] == carryforward.__version__


def test_no_hook_fails_and_a_missing_command_is_told_once(program):
    hooks = [hook for groups in HOOKS.values() for group in groups for hook in group["hooks"]]
    statuses, outputs = zip(*map(run_hook, hooks), strict=True)
    assert set(statuses) == {0} and "pipx install" in json.loads("".join(outputs))["systemMessage"]
    assert "pipx install" in json.loads(run_hook(hooks[1], "bash")[1])["message"]
    program("carry", "exit 2")
    assert set(map(run_hook, hooks)) == {(0, "")}


def test_both_routes_have_the_same_events_and_answer_the_same_tools(carry):
    carry("install", "claude", "--no-plugin")
    in_settings = json.loads(snapshot()[".claude/settings.json"])["hooks"]
    tools = ["Bash", "Read", "Write", "WebFetch", "TodoWrite", "mcp__carry__note", "mcp__plugin_carry_carry__note"]
    assert in_settings.keys() == HOOKS.keys()
    for hooks in (in_settings, HOOKS):
        for event, more in {"PreToolUse": tools[-2:], "PostToolUse": [], "PostToolUseFailure": []}.items():
            assert [tool for tool in tools if re.search(hooks[event][0]["matcher"], tool)] == tools[:3] + more


@pytest.mark.parametrize("before", [THEIRS, {}])
def test_an_install_in_the_settings_becomes_the_plugin_and_back_and_nothing_is_left(carry, home, before):
    write(before)
    carry("install", "claude", "--no-plugin")
    in_settings = snapshot()
    assert "+ a skill of" in carry("install", "claude", "--dry-run").out and snapshot() == in_settings
    carry("install", "claude")
    now = snapshot()
    assert {name: text for name, text in now.items() if not name.startswith(COPY)} == before
    ((start,),) = [group["hooks"] for group in json.loads(now[f"{COPY}/hooks/hooks.json"])["hooks"]["SessionStart"]]
    assert f"CARRY_HOME={home} /" in start["command"] and "hook plugin" in start["command"]
    assert Path(json.loads(now[f"{COPY}/.mcp.json"])["mcpServers"]["carry"]["command"]).is_absolute()
    assert sorted(path.name for path in (Path.home() / COPY / "skills").iterdir()) == ["learn", "recall", "remember"]
    assert "already installed" in carry("install", "claude").out
    carry("install", "claude", "--no-plugin")
    assert snapshot() == in_settings
    carry("install", "claude")
    carry("uninstall")
    assert snapshot() == before and not (Path.home() / ".claude/skills").exists()


@pytest.mark.parametrize(
    ("theirs", "helps", "reason"),
    [
        ({}, "plugins", "loads no plug-in"),
        ({f"{COPY}/skills/recall/SKILL.md": "Mine."}, "skills-dir", "holds something else"),
        ({".claude/settings.json": '{"permissions": {"deny": ["mcp__carry__delete"]}}'}, "skills-dir", "permissions"),
    ],
)
def test_the_settings_serve_where_the_plugin_would_not(carry, program, theirs, helps, reason):
    program("claude", f"echo {helps}")
    write(theirs)
    assert reason in " ".join(carry("install", "claude").out.split())
    assert snapshot()[".claude/settings.json"].count("hook claude") == 9
    carry("uninstall")
    assert snapshot() == theirs


def test_on_windows_claude_code_is_told_the_shell(carry, monkeypatch):
    monkeypatch.setattr("carryforward.agents.claude.shell", lambda: {"shell": "powershell"})
    for options, name in ((["--no-plugin"], ".claude/settings.json"), ([], f"{COPY}/hooks/hooks.json")):
        carry("install", "claude", *options)
        assert snapshot()[name].count('"shell": "powershell"') == 9
        assert "already installed" in carry("install", "claude", *options).out


def test_codex_keeps_its_trust_when_the_hooks_at_tools_are_added(carry):
    carry("install", "codex")
    hooks = json.loads(snapshot()[".codex/hooks.json"])
    assert hooks["hooks"].pop("PreToolUse")[0]["matcher"] == "^(Bash|apply_patch)$"
    hooks["hooks"]["PostToolUse"][0]["matcher"] = "Bash"
    trust = '[hooks.state."{}/.codex/hooks.json:{}:0:0"]\ntrusted_hash = "sha256:1"\n'
    given = "".join(trust.format(Path.home(), event) for event in CODEX_EVENTS if event != "pre_tool_use")
    write({".codex/hooks.json": json.dumps(hooks), ".codex/config.toml": given})
    assert "/hooks" in carry("install", "codex").out
    assert re.findall(r"json:(\w+):0:0", snapshot()[".codex/config.toml"]) == CODEX_EVENTS[:6]


def test_doctor_reports_each_route(carry, program, home):
    write({".copilot/settings.json": ENABLED, ".codex/config.toml": '[plugins."carry@carryforward"]\nenabled = true\n'})
    carry("install", "claude")
    found = findings(home)
    assert found["claude hooks"].detail == f"installed as a plug-in in {Path.home() / COPY}"
    assert "cannot find `carry`" in found["copilot marketplace"].detail and "copilot hooks" not in found
    program("carry", "")
    write({".claude/settings.json": ENABLED})
    found = findings(home)
    assert "in place of our copy" in found["claude marketplace"].detail and found["copilot marketplace"].ok
    assert "/hooks" in found["codex marketplace"].fix
    assert "`codex plugin remove carry@carryforward`" in " ".join(carry("uninstall").out.split())


def test_only_claude_codes_plugin_gives_way_to_a_server_in_its_settings(carry, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(marketplace.FOLDER))
    assert not marketplace.server_is_a_second()
    carry("install", "claude", "--no-plugin")
    assert marketplace.server_is_a_second()
    monkeypatch.setenv("COPILOT_PLUGIN_ROOT", str(marketplace.FOLDER))
    assert not marketplace.server_is_a_second()


def test_copilots_session_names_the_project_or_the_server_has_none(monkeypatch):
    monkeypatch.setenv("COPILOT_AGENT_SESSION_ID", "s-1")
    with pytest.raises(CarryError, match="which folder"):
        marketplace.copilots_folder()
    write({".copilot/session-state/s-1/workspace.yaml": "id: s-1\ncwd: '/srv/shop #2'\n"})
    assert marketplace.copilots_folder() == Path("/srv/shop #2")
