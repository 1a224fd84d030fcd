import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carryforward.agents import gemini, jsonc
from carryforward.agents.launcher import Launcher

ALL = ("claude", "codex", "gemini", "opencode", "copilot", "cursor")
CODEX_EVENTS = ["session_start", "subagent_start", "user_prompt_submit", "stop", "pre_compact", "session_end"]
CODEX_EVENTS += ["pre_tool_use", "post_tool_use"]
OTHER = {"hooks": [{"type": "command", "command": "other-tool notify"}]}
THEIRS = {
    ".claude/settings.json": json.dumps({"model": "large", "hooks": {"Stop": [OTHER], "PreCompact": []}}, indent=4),
    ".claude.json": '{"mcpServers":{},"apiKey":"theirs-alone"}',
    ".codex/hooks.json": json.dumps({"hooks": {"SessionStart": [OTHER]}}, indent="\t") + "\n",
    ".codex/config.toml": '# mine\nmodel = "m" # the fast one\n\n[mcp_servers.other]\ncommand = "o"\n\n[tui]\nx = 1\n',
    ".gemini/settings.json": '\ufeff{\r\n  // the look\r\n  "theme": "dark" // easy on the eyes\r\n}\r\n',
    ".config/opencode/opencode.jsonc": '{\n  /* mine */\n  "share": "disabled",\n}\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "other-tool notify"}]}}',
}


@pytest.fixture(autouse=True)
def no_agent_on_the_path(monkeypatch):
    monkeypatch.setattr("carryforward.upkeep.installing.shutil.which", lambda *_, **__: None)


def snapshot():
    files = (path for path in Path.home().rglob("*") if path.is_file())
    return {path.relative_to(Path.home()).as_posix(): path.read_bytes().decode() for path in files}


def write(files):
    for name, text in files.items():
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).write_bytes(text.encode())


@pytest.mark.parametrize(
    "before",
    [THEIRS, {}, {".claude/settings.json": "{}\n", ".codex/config.toml": 'a = "b"\n', ".cursor/hooks.json": "{}"}],
)
def test_install_twice_then_uninstall_leaves_every_byte_as_it_was(carry, before):
    write(before)
    assert carry("install", *ALL).status == 0
    once = snapshot()
    assert carry("install", *ALL).out.count("already installed") == len(ALL)
    assert snapshot() == once
    assert carry("uninstall").status == 0
    assert snapshot() == before
    assert list(Path.cwd().iterdir()) == []


def test_ours_go_after_the_hooks_of_others_and_comments_stay(carry):
    write(THEIRS)
    out = carry("install").out
    now = snapshot()
    theirs, ours = json.loads(now[".codex/hooks.json"])["hooks"]["SessionStart"]
    assert theirs == OTHER and "hook codex" in ours["hooks"][0]["command"]
    assert json.loads(now[".claude.json"])["mcpServers"]["carry"]["alwaysLoad"] is True
    assert tomllib.loads(now[".codex/config.toml"])["mcp_servers"]["carry"]["args"][-1] == "mcp"
    assert '"dark", // easy on the eyes\r\n' in now[".gemini/settings.json"]
    assert jsonc.loads(now[".gemini/settings.json"])["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 10_000
    assert [hook["command"][-19:] for hook in json.loads(now[".cursor/hooks.json"])["hooks"]["stop"]] == [
        "other-tool notify",
        "hook cursor || true",
    ]
    assert json.loads(now[".cursor/mcp.json"])["mcpServers"]["carry"]["env"]["CARRY_MCP_FOLDER"] == "${workspaceFolder}"
    assert "hook claude" in out and "/hooks" in out
    assert "theirs-alone" not in out


def test_an_upgrade_on_windows_replaces_the_old_command_and_adds_the_tool_hooks(carry, monkeypatch):
    old = {"type": "command", "command": '"C:/My Tools/carry.exe" hook gemini || exit 0'}
    hooks = {"SessionStart": [{"hooks": [old]}], "AfterTool": [{"matcher": "glob", "hooks": [*OTHER["hooks"], old]}]}
    write({".gemini/settings.json": json.dumps({"hooks": hooks})})
    finding = next(row for row in carry("doctor", "--json").json if row["check"] == "gemini hooks")
    assert "tool calls" in finding["detail"] and finding["fix"] == "Run `carry install gemini`."
    monkeypatch.setattr("sys.platform", "win32")
    (planned,) = gemini.plan(Launcher(("C:\\Ann's Tools\\carry.exe",), {"CARRY_HOME": "D:\\a b"}))
    command = "Set-Item env:CARRY_HOME 'D:\\a b'; & 'C:\\Ann''s Tools\\carry.exe' hook gemini; exit 0"
    ours = [{"type": "command", "command": command, "timeout": 10_000}]
    assert planned.get("hooks", "SessionStart") == [{"hooks": ours}]
    assert planned.get("hooks", "AfterTool") == [
        {"matcher": "glob", **OTHER},
        {"matcher": "^(run_shell_command|write_file|replace|read_file)$", "hooks": ours},
    ]
    assert len(planned.hooks()) == 6


def test_a_dry_run_shows_the_changes_and_makes_none(carry):
    write(THEIRS)
    assert "hook gemini" in carry("install", "--dry-run").out
    assert snapshot() == THEIRS


def test_what_the_person_changed_since_survives_an_uninstall(carry):
    carry("install", "claude")
    path = Path.home() / ".claude/settings.json"
    changed = json.loads(path.read_text(encoding="utf-8"))
    changed["hooks"]["Stop"][0]["hooks"] += OTHER["hooks"]
    path.write_text(json.dumps(changed | {"model": "small"}), encoding="utf-8")
    carry("uninstall")
    assert json.loads(path.read_text(encoding="utf-8")) == {"hooks": {"Stop": [OTHER]}, "model": "small"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude/settings.json", '{\n"a": }'),
        (".claude/settings.json", '{"hooks": []}'),
        (".gemini/settings.json", "[]"),
        (".codex/config.toml", "model = "),
    ],
)
def test_settings_that_cannot_be_read_stop_the_whole_install(carry, name, text):
    write({name: text})
    done = carry("install", *ALL)
    assert done.status == 1 and name in done.err
    assert snapshot() == {name: text}


def test_a_linked_file_stays_a_link_and_keeps_its_mode(carry, tmp_path):
    real, link = tmp_path / "dotfiles.json", Path.home() / ".claude.json"
    real.write_text("{}", encoding="utf-8")
    real.chmod(0o600)
    link.symlink_to(real)
    carry("install", "claude")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert "carry" in json.loads(real.read_text(encoding="utf-8"))["mcpServers"]


def test_doctor_follows_codex_from_no_hooks_to_trusted_ones_and_back(carry, monkeypatch, tmp_path):
    def finding():
        return next(row for row in carry("doctor", "--json").json if row["check"] == "codex hooks")

    write({".codex/config.toml": ""})
    assert "carry install" in finding()["fix"]
    carry("install")
    assert not finding()["ok"] and "/hooks" in finding()["fix"]
    with (Path.home() / ".codex/config.toml").open("a", encoding="utf-8") as config:
        for event in CODEX_EVENTS:
            config.write(f'[hooks.state."{Path.home()}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:1"\n')
    assert finding()["ok"]
    monkeypatch.setenv("CARRY_HOME", str(tmp_path / "moved"))
    assert "carry install" in finding()["fix"]
    carry("install")
    assert snapshot()[".codex/hooks.json"].count("hook codex") == 8
    assert "/hooks" in finding()["fix"]


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/,{]é', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.dictionaries(st.text("ab/", max_size=2), VALUES, max_size=3), VALUES, st.sampled_from([None, 2, "\t"]))
def test_any_addition_is_undone_exactly(document, value, indent):
    text = json.dumps(document, indent=indent)
    added = jsonc.put(text, ["ours", 0], value)
    assert json.loads(added) == document | {"ours": [value]}
    assert jsonc.remove(added, ["ours"]) == text
    for key in document:
        assert json.loads(jsonc.remove(text, [key])) == {name: kept for name, kept in document.items() if name != key}


def test_an_empty_folder_goes_only_if_we_made_it(carry):
    (Path.home() / ".claude").mkdir()
    carry("install", "claude", "codex")
    carry("uninstall")
    assert [path.name for path in Path.home().iterdir()] == [".claude"]
