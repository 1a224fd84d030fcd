"""scenes.py NODE_MODULES [WORD...]: plays each scene, or those whose name has one of the words."""

import json
import re
import shlex
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import at_tools
import handing_over
import routes
import teams
from machine import Machine, install, recalled
from model import Call, Model

RULE = "From now on, always install packages with pnpm, because the lockfile is shared."
OTHER_RULE = "From now on, never commit generated files to the repository."
ERRAND = "What time is it?"
SHELLS = {"claude": ("Bash", "command"), "codex": ("exec_command", "cmd")}
RESUME = {"claude": ("-c",), "codex": ("resume", "--last", "-"), "gemini": ("-r", "latest"), "opencode": ("-c",)}
RESUME |= {"opencode2": ("-c",), "copilot": ("--continue",)}


def two_sessions(client: str, machine: Machine) -> None:
    """The rule reaches the next session, a cue its prompt, and a retraction the session that had the rule."""
    install(machine, client)
    assert not recalled(machine.session(client, f"{RULE}\n\n{OTHER_RULE}")[0])
    # OpenCode 2 does not wait for MCP servers, and offers their tools from a later request on.
    wait = [Call("shell", {"command": "sleep 15"})] if client == "opencode2" else []
    requests = machine.session(client, ERRAND, *wait)  # at once: the worker may still be at it
    request = requests[0]
    assert recalled(request).count("with pnpm") == 1, recalled(request)
    assert re.search(r"mcp_+(plugin_)?carry|carry[_-]search|tools\.carry", requests[len(wait)]), (
        "the MCP server's tools were not offered"
    )

    rule, other = sorted(machine.entries(), key=lambda entry: "pnpm" not in entry["text"])
    machine.run("carry", "archive", rule["id"])
    request = machine.session(client, "Go on.", options=RESUME[client])[0]
    assert "No longer holds" in recalled(request) and ERRAND in request, recalled(request)

    (machine.home / "carry/config.toml").write_text("[brief]\nsize = 0\n", encoding="utf-8")
    machine.run("carry", "cue", "--entry", other["id"], "--bring-when", "protobuf")
    assert "generated files" in recalled(machine.session(client, "Run the protobuf compiler.")[0])
    machine.settle()
    assert "protobuf" in machine.run("carry", "why", other["id"])

    assert not recalled(machine.session(client, "From now on, always run protobuf twice.", CARRY_PRIVATE="1")[0])
    machine.run("sh", "-c", "carry ingest; true")
    assert len(machine.entries()) == 2
    assert not machine.run("git", "status", "--porcelain")
    machine.run("carry", "doctor")


def a_script_gives_no_orders(client: str, machine: Machine) -> None:
    """By default a headless run is a program's, unless all that it says is "remember this"."""
    del machine.env["CARRY_INGEST_HEADLESS_IS_MINE"]
    install(machine, client)
    machine.session(client, "You label tickets. Always answer with one word. Never use any tools.\n\nThe cart is slow.")
    machine.session(client, RULE)
    assert [entry["text"] for entry in machine.entries() if "pnpm" not in entry["text"]] == []
    assert "with pnpm" in recalled(machine.session(client, ERRAND)[0])
    assert "label tickets" in machine.run("carry", "search", "label tickets")


def package_gone(client: str, machine: Machine) -> None:
    script = machine.run("sh", "-c", "command -v carry").strip()
    machine.run("carry", "install", client.removesuffix("2"))
    patterns = (".*/settings.json", ".claude.json", ".codex/*", ".config/opencode/*.json", ".config/opencode/*/*.js")
    patterns += (".copilot/hooks/*",)
    changed = 0
    for path in (path for pattern in patterns for path in machine.home.glob(pattern) if path.is_file()):
        text = path.read_text(encoding="utf-8")
        changed += text.count(script)
        path.write_text(text.replace(script, str(machine.home / "gone/carry")), encoding="utf-8")
    if client == "codex":
        machine.trust_codex_hooks()
    requests = machine.session(
        client, ERRAND, at_tools.shell(client, "echo $((6*7))done"), options=handing_over.MAY_WRITE.get(client, ())
    )
    assert changed and ERRAND in requests[0] and "42done" in requests[1]


def ten_rounds(machine: Machine) -> None:
    """From Claude Code to Codex and back. Each time the agent reads the brief through a tool, and repeats it."""
    install(machine, "claude", "codex")
    machine.session("claude", RULE)
    (first,) = machine.entries()
    for client in ["codex", "claude"] * 5:
        tool, argument = SHELLS[client]
        read_back = Call(tool, {argument: "carry brief | grep -v recalled-memory; echo $((6*7))done"})
        requests = machine.session(client, ERRAND, read_back, f"As you said before: {RULE}\n\n{RULE}")
        assert "with pnpm" in recalled(requests[0]) and "42done" in requests[1]
    (last,) = machine.entries()
    assert json.loads(machine.run("carry", "projects", "--json"))[0]["sessions"] == 11
    for field in ("id", "text", "provenance", "salience", "tier"):
        assert last[field] == first[field], (field, first, last)
    assert last["carry_value"] <= first["carry_value"], (first, last)


def claude_compacts_delegates_and_is_killed(machine: Machine) -> None:
    install(machine, "claude")
    hang = threading.Event()
    machine.model.script, machine.model.requests = [Call("Bash", {"command": "true"}), hang], []
    with machine.start(*machine.commands["claude"], OTHER_RULE) as killed:
        killed.stdin.close()
        while killed.poll() is None and not any(
            "generated files" in log.read_text(encoding="utf-8") and "tool_result" in log.read_text(encoding="utf-8")
            for log in machine.home.glob(".claude/projects/*/*.jsonl")
        ):
            time.sleep(0.1)
        killed.kill()
    hang.set()
    assert not machine.entries()
    machine.session("claude", ERRAND)
    assert len(machine.entries()) == 1

    task = {"description": "Look", "prompt": "Count the marmots.", "subagent_type": "general-purpose"}
    requests = machine.session("claude", ERRAND, Call("Agent", task))
    (delegated, *_) = [request for request in requests if "marmots" in request and ERRAND not in request]
    assert "generated files" in recalled(delegated)

    machine.session("claude", "/compact", "The person asked for the time.", options=("-c",))
    assert recalled(machine.session("claude", "Go on.", options=("-c",))[0]).count("generated files") == 1
    assert len(machine.entries()) == 1


def opencode_is_upgraded_forks_and_delegates(machine: Machine) -> None:
    """What version 2 copies from version 1, or into a fork, counts once. What it tells a subagent does not count."""
    install(machine, "opencode")
    machine.session("opencode", OTHER_RULE)
    (before,) = machine.entries()

    task = {"agent": "general", "description": "Look", "prompt": "From now on, always count the marmots."}
    calls = Call("shell", {"command": "echo $((6*7))done; exit 3"}), Call("read", {"path": "gone.txt"})
    requests = machine.session("opencode2", RULE, *calls, Call("subagent", task))
    (delegated,) = [request for request in requests if "marmots" in request and RULE not in request]
    assert "generated files" in recalled(delegated)
    machine.session("opencode2", ERRAND, options=("-c", "--fork"))
    captured = machine.entries()
    assert sorted("pnpm" in entry["text"] for entry in captured) == [False, True], captured
    assert "42done" in machine.run("carry", "search", "42done")

    machine.run("carry", "doctor")
    machine.run("carry", "ingest")
    machine.run("carry", "doctor")
    after = {entry["id"]: entry for entry in machine.entries()}
    assert [len(entry["provenance"]) for entry in after.values()] == [1, 1], after
    assert after[before["id"]]["provenance"] == before["provenance"]


def opencode_serves_two_folders(machine: Machine) -> None:
    """Version 2's default: one service that outlives every run. It keeps folders apart, and private runs out."""
    install(machine, "opencode")
    shop, blog = machine.repository, machine.home / "blog"
    machine.run("git", "init", "-q", str(blog))
    machine.commands["opencode2"].remove("--standalone")
    secret = "From now on, always run protobuf twice."
    try:
        machine.session("opencode2", secret, CARRY_PRIVATE="1")  # the service inherits this, and later runs do not
        for machine.repository, rule in ((shop, RULE), (blog, OTHER_RULE)):
            assert not recalled(machine.session("opencode2", rule)[0])
        for machine.repository, words in ((shop, "with pnpm"), (blog, "generated files")):
            assert words in recalled(machine.session("opencode2", ERRAND)[0])
            assert not recalled(machine.session("opencode2", secret, CARRY_PRIVATE="1")[0])
            machine.run("carry", "ingest")
            assert len(machine.entries()) == 1
            machine.run("carry", "doctor")
    finally:
        machine.run(*machine.opencode2, "service", "stop")


def claude_is_the_workers_model(machine: Machine) -> None:
    """The worker starts Claude Code with the environment of a Claude Code hook, and that run is not captured."""
    install(machine, "claude")
    said, chat = "Always count in cents.", machine.home / "chat.jsonl"  # a model is not spent on headless runs
    chat.write_text(json.dumps({"role": "user", "content": said}), encoding="utf-8")
    machine.run("carry", "ingest", str(chat))
    command = json.dumps(shlex.quote(machine.commands["claude"][0]))
    settings = f'[model]\nprovider = "claude"\ncommand = {command}\nreview = true\n'
    (machine.home / "carry/config.toml").write_text(settings, encoding="utf-8")
    item = {
        "id": "n1",
        "text": "Money is in cents.",
        "kind": "decision",
        "value": 4,
        "evidence": [{"turn": 1, "quote": said}],
    }
    answer = {"sessions": [{"id": "s1", "thesis": "Money."}], "items": [item]}
    machine.session("claude", ERRAND, "Noon.", json.dumps(answer))
    assert [entry["text"] for entry in machine.entries()] == [item["text"]], machine.run(
        "sh", "-c", "carry doctor; true"
    )
    assert json.loads(machine.run("carry", "projects", "--json"))[0]["sessions"] == 2


def fifty_sessions_leave_nothing_running(machine: Machine) -> None:
    """Only the hooks, fired as fast as they return, so that workers pile up if they ever do."""
    seen = []
    for number in range(50):
        transcript = machine.home / f"{number}.jsonl"
        transcript.write_text(json.dumps({"role": "user", "content": f"Look at ticket {number}."}), encoding="utf-8")
        fields = {"session_id": str(number), "cwd": str(machine.repository), "transcript_path": str(transcript)}
        machine.run("carry", "hook", "claude", given=json.dumps(fields | {"hook_event_name": "SessionEnd"}))
        seen = seen or machine.workers()
    machine.settle()  # fails if a worker stays
    assert seen and json.loads(machine.run("carry", "projects", "--json"))[0]["sessions"] == 50


def main(modules: str, *words: str) -> None:
    scenes = {
        f"{scene.__name__} {name}": partial(scene, name)
        for scene in (two_sessions, package_gone, at_tools.at_tool_calls)
        for name in RESUME
    }
    scenes |= {f"a_script_gives_no_orders {name}": partial(a_script_gives_no_orders, name) for name in SHELLS}
    scenes |= {
        f"the_agent_reads_when_asked {name}": partial(routes.the_agent_reads_when_asked, name) for name in SHELLS
    }
    at_work = handing_over.handover_while_at_work  # Claude Code's is among the others
    scenes |= {f"{at_work.__name__} {name}": partial(at_work, name) for name in RESUME if name != "claude"}
    others = (
        handing_over.handover_after_claude_is_killed,
        handing_over.handover_while_claude_works_and_once_its_quota_is_gone,
        handing_over.handover_after_claude_compacts,
        routes.claude_reads_through_its_plugin,
        at_tools.copilot_delegates_and_has_the_agents_authority,
        at_tools.powershell_runs_the_hooks,
        teams.claude_works_in_a_team,
        ten_rounds,
        claude_compacts_delegates_and_is_killed,
        opencode_is_upgraded_forks_and_delegates,
        opencode_serves_two_folders,
        claude_is_the_workers_model,
        fifty_sessions_leave_nothing_running,
    )
    scenes |= {scene.__name__: scene for scene in others}
    model = Model()
    for name, scene in scenes.items():
        if not words or any(word in name for word in words):
            began = time.monotonic()
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                machine = Machine(Path(scratch), Path(modules), model)
                scene(machine)
                machine.settle()
            print(f"{name}: passed in {time.monotonic() - began:.0f} s", flush=True)


main(*sys.argv[1:])
