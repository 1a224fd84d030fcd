"""marketplace.py NODE_MODULES [all | WORD...]: the real clients install the plug-in from this repository."""

import json
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from machine import Machine, install, recalled
from model import Call, Model

REPOSITORY = Path(__file__).resolve().parents[2]
RULE = "From now on, always install packages with pnpm, because the lockfile is shared."
SKILLS = ("recall", "remember", "learn")
MISSING = "not on the PATH, so nothing is remembered"


def add(client: str, machine: Machine) -> None:
    """From here on, no option of ours allows a tool."""
    if client == "codex":
        config = machine.home / ".codex/config.toml"
        config.write_text(config.read_text(encoding="utf-8").replace("plugins = false, ", ""), encoding="utf-8")
    program = machine.codex if client == "codex" else machine.commands[client][:1]
    machine.commands[client] = [*program, *{"claude": ["-p"], "codex": ["exec"], "copilot": []}[client]]
    machine.run(*program, "plugin", "marketplace", "add", str(REPOSITORY))
    machine.run(*program, "plugin", "add" if client == "codex" else "install", "carry@carryforward")
    if client == "codex":
        machine.trust_codex_hooks()


def is_served_once(client: str, machine: Machine, server: str = "mcp__plugin_carry_carry") -> None:
    """The brief, the skills and the tools. What the search finds shows that the server is in the right project."""
    name = {"claude": f"{server}__search", "codex": "search", "copilot": "carry-search"}[client]
    search = Call(name, {"query": "lockfile"}, "mcp__carry" if client == "codex" else "")
    first, second = machine.session(client, "What time is it?", search)
    assert recalled(first).count("with pnpm") == 1, recalled(first)
    assert recalled(second).count("with pnpm") > 1, second[-2000:]
    listed = re.findall(rf"(?:- carry:|<name>(?:carry:)?)({'|'.join(SKILLS)})\b", first)
    assert sorted(listed) == sorted(SKILLS), listed
    assert json.dumps(json.loads(first)["tools"]).count("Keep one thing for later sessions") == 1


def alone(client: str, machine: Machine) -> None:
    add(client, machine)
    machine.session(client, RULE)
    machine.settle()
    is_served_once(client, machine)


def with_carry_install_too(client: str, machine: Machine) -> None:
    alone(client, machine)
    machine.settle()
    assert "carry@carryforward is installed" in machine.run("carry", "doctor")
    install(machine, client)
    is_served_once(client, machine)
    if client == "claude":
        machine.run("carry", "install", "claude", "--no-plugin")
        is_served_once(client, machine, "mcp__carry")
    assert "marketplace stays" in machine.run("carry", "uninstall", client)


def from_carry_install(client: str, machine: Machine) -> None:
    """Over an install in the settings, as the release before made it."""
    machine.run("carry", "install", client, "--no-plugin")
    machine.session(client, RULE)
    machine.settle()
    install(machine, client)
    is_served_once(client, machine)


def guards(client: str, machine: Machine) -> None:
    add(client, machine)
    machine.session(client, "From now on, never make the file released.")
    machine.run("carry", "guard", machine.entries()[0]["id"], "--runs", "touch released")
    last = machine.session(client, "Go on.", shell(client, "touch released"), options=may_run(client))[-1]
    assert last.count("Not run") == 1 and not (machine.repository / "released").exists(), last[-2000:]


def without_carry(client: str, machine: Machine) -> None:
    add(client, machine)
    folders = [one for one in machine.env["PATH"].split(os.pathsep) if not shutil.which("carry", path=one)]
    machine.env["PATH"] = os.pathsep.join(folders)
    machine.model.script, machine.model.requests = [shell(client, "echo $((6*7))done")], []
    shown = told(client, machine)
    assert "42done" in machine.model.requests[-1] and MISSING not in machine.model.requests[-1]
    assert shown.count(MISSING) == 1, shown


def told(client: str, machine: Machine) -> str:
    """What a session shows the person. Claude Code and Codex show no notice in plain headless output."""
    if client == "copilot":
        return machine.run(*machine.commands[client], *may_run(client), given="Go on.")
    if client == "claude":
        options = "--output-format", "stream-json", "--verbose", *may_run(client)
        events = map(json.loads, machine.run(*machine.commands[client], *options, given="Go on.").splitlines())
        return "".join(event.get("stdout", "") for event in events if event.get("subtype") == "hook_response")
    with machine.start(*machine.codex, "app-server") as server:

        def ask(method: str, **params: object) -> dict:
            print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
            return next(line["result"] for line in map(json.loads, server.stdout) if line.get("id") == method)

        ask("initialize", clientInfo={"name": "check", "version": "1"})
        thread = ask("thread/start", approvalPolicy="never")["thread"]["id"]
        ask("turn/start", threadId=thread, input=[{"type": "text", "text": "Go on."}])
        runs = []
        while (event := json.loads(server.stdout.readline())).get("method") != "turn/completed":
            runs += [event["params"]["run"]] if event.get("method") == "hook/completed" else []
    assert {run["status"] for run in runs} == {"completed"}, runs
    return json.dumps([run["entries"] for run in runs])


def shell(client: str, command: str) -> Call:
    name = {"claude": "Bash", "codex": "exec_command", "copilot": "bash"}[client]
    return Call(name, {"cmd" if client == "codex" else "command": command})


def may_run(client: str) -> tuple[str, ...]:
    return {"claude": ("--allowedTools", "Bash"), "codex": (), "copilot": ("--allow-all-tools",)}[client]


def main(modules: str, *words: str) -> None:
    scenes = [(alone, "claude")]
    if words:
        scenes = [(from_carry_install, "claude")]
        scenes += [
            (scene, client)
            for scene in (with_carry_install_too, guards, without_carry)
            for client in ("claude", "codex", "copilot")
        ]
    model = Model()
    for scene, client in scenes:
        name, began = f"marketplace {scene.__name__} {client}", time.monotonic()
        if words in ((), ("all",)) or any(word in name for word in words):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                machine = Machine(Path(scratch), Path(modules), model)
                scene(client, machine)
                machine.settle()
            print(f"{name}: passed in {time.monotonic() - began:.0f} s", flush=True)


main(*sys.argv[1:])
