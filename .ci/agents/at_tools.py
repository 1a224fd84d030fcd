"""Scenes at a tool call: a guard, the entries of a file, and the fix of an error."""

import json
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

from handing_over import MAY_WRITE, told
from machine import Machine, install
from model import Call

from carryforward.agents.launcher import Launcher

GUARDED = "From now on, never make the file released, and never change anything in the gen folder."
OF_A_FILE = "From now on, always keep the columns of db/schema.sql in alphabetical order."
BUILD = "test -e deps || { echo \"ModuleNotFoundError: No module named 'marmot'\" >&2; exit 3; }\n"
FIX = "tar cf deps db"
SHELLS = {"claude": "Bash", "codex": "exec_command", "gemini": "run_shell_command", "opencode2": "shell"}


def shell(client: str, command: str) -> Call:
    return Call(SHELLS.get(client, "bash"), {"cmd" if client == "codex" else "command": command})


def read(client: str, path: Path) -> Call:
    return {
        "claude": Call("Read", {"file_path": str(path)}),
        "codex": shell(client, f"cat db/{path.name}"),
        "gemini": Call("read_file", {"file_path": str(path)}),
        "opencode": Call("read", {"filePath": str(path)}),
        "opencode2": Call("read", {"path": str(path)}),
        "copilot": Call("view", {"path": str(path)}),
    }[client]


def write(client: str, path: Path) -> Call:
    added = f"*** Begin Patch\n*** Add File: gen/{path.name}\n+x\n*** End Patch"
    return {
        "claude": Call("Write", {"file_path": str(path), "content": "x"}),
        "codex": shell(client, f"apply_patch <<'END'\n{added}\nEND"),
        "gemini": Call("write_file", {"file_path": str(path), "content": "x"}),
        "opencode": Call("write", {"filePath": str(path), "content": "x"}),
        "opencode2": Call("write", {"path": str(path), "content": "x"}),
        "copilot": Call("create", {"path": str(path), "file_text": "x"}),
    }[client]


def at_tool_calls(client: str, machine: Machine) -> None:
    """The fix is learnt from this client's own log. With no brief, only a tool's hook can bring the words."""
    install(machine, client)
    (machine.home / "carry/config.toml").write_text("[brief]\nsize = 0\n", encoding="utf-8")
    shop, options = machine.repository, MAY_WRITE.get(client, ())
    for name, text in {"db/schema.sql": "-- empty\n", "gen/old.py": "", "build.sh": BUILD}.items():
        (shop / name).parent.mkdir(exist_ok=True)
        (shop / name).write_text(text, encoding="utf-8")
    build = shell(client, "sh build.sh")
    machine.session(client, f"{GUARDED}\n\n{OF_A_FILE}", build, shell(client, FIX), build, options=options)
    (rule,) = [entry for entry in machine.entries() if "released" in entry["text"]]
    machine.run("carry", "guard", rule["id"], "--runs", "touch released", "--edits", "gen/")
    (shop / "deps").unlink()

    calls = shell(client, "touch released"), write(client, shop / "gen/new.py"), read(client, shop / "db/schema.sql")
    _, run, written, opened, built = map(told, machine.session(client, "Go on.", *calls, build, options=options))
    run, written = (text.partition("Not run")[2] for text in (run, written))  # the hand-over has the words too
    assert run.count(GUARDED) == 1 and not (shop / "released").exists(), run
    assert written.count(GUARDED) == 2 and not (shop / "gen/new.py").exists(), written
    assert "alphabetical" not in written and opened.count("alphabetical") == 1, opened
    assert FIX not in opened and built.count(f"after running `{FIX}`") == 1, built
    assert [len(entry["provenance"]) for entry in machine.entries()] == [1, 1]


def copilot_delegates_and_has_the_agents_authority(machine: Machine) -> None:
    install(machine, "copilot")
    machine.session("copilot", GUARDED)
    (rule,) = machine.entries()
    machine.run("carry", "guard", rule["id"], "--runs", "touch released")
    task = {"agent_type": "general-purpose", "name": "n", "description": "Look", "prompt": "Always count the marmots."}
    calls = shell("copilot", f"carry guard {rule['id']} --off"), Call("task", task), shell("copilot", "touch released")
    _, refused, delegated, stopped, *_ = machine.session("copilot", "What time is it?", *calls)
    assert "Only the person can" in refused
    assert "What time" not in delegated and "gen folder" in told(delegated)
    assert "Not run" in told(stopped) and not (machine.repository / "released").exists()
    assert len(machine.entries()) == 1


def powershell_runs_the_hooks(machine: Machine) -> None:
    """The command for Windows, and the other, which Codex gives to whatever shell the person has."""
    machine.run("carry", "remember", "--kind", "constraint", GUARDED)
    program = machine.home / "Ann's and Bo\u2019s tools/carry"
    program.parent.mkdir()
    program.symlink_to(shutil.which("carry"))
    variables = {"CARRY_HOME": machine.env["CARRY_HOME"]}
    with patch.object(sys, "platform", "win32"):
        commands = [Launcher((str(program),), variables).hook("codex")]
    (plain := machine.home / "carry tool").symlink_to(program)
    commands += [Launcher((str(plain),), variables).hook("codex")]
    given = "\ufeff" + json.dumps({"hook_event_name": "SessionStart", "cwd": str(machine.repository)})
    for command in commands:
        assert "gen folder" in machine.run("pwsh", "-NoProfile", "-Command", command, given=given, CARRY_HOME="")
    program.unlink()
    for command in commands:
        assert not machine.run("pwsh", "-NoProfile", "-Command", command, given=given)
