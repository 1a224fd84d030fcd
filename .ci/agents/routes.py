"""The scenes in which the agent's own model reads sessions: through the plug-in, and through MCP."""

import json
import os
import re
import threading
from pathlib import Path

from machine import Machine
from model import Call
from terminal import terminal

RULE, WORDED = "Always print the labels in black.", "Labels are printed in black only."
ITEM = {"id": "n1", "text": WORDED, "kind": "constraint", "value": 5, "evidence": [{"turn": 1, "quote": RULE}]}
ANSWER = json.dumps({"sessions": [{"id": "s1", "thesis": "Labels."}], "items": [ITEM]})


def claude_reads_through_its_plugin(machine: Machine) -> None:
    """On a subscription, in a terminal: a quota is told, a slow model holds up no turn and no exit, and it is read."""
    claude, model, home = machine.commands["claude"][0], machine.model, machine.home
    machine.subscribe_to_claude()
    machine.env["PATH"] = f"{Path(claude).parent}{os.pathsep}{machine.env['PATH']}"
    machine.session("codex", RULE)
    machine.run("carry", "install", "claude")
    asked: list[dict] = []
    answers, may_answer = [429, ANSWER, "never given"], threading.Event()

    def slow_model(request: str) -> str | int:
        if RULE not in request and "Sundays" not in request:
            return "Done."
        asked.append(json.loads(request))
        answer = answers.pop(0)
        if answer != 429:
            may_answer.wait()
        return answer

    model.aside = slow_model
    with terminal(machine, "carry", "init") as init:
        init.shows("Have your sessions read? [Y/n/p]")
        init.type("")
        for question in "to keep or drop each? [Y/n]", "with its brief? [Y/n]":
            init.shows(question)
            init.type("n")
        init.ends()
    assert not asked

    with terminal(machine, claude) as session:
        session.until((home / "carry/live/outcomes/follow-up").exists)
    with terminal(machine, claude) as session:
        session.shows("quota is used up")
        session.until(lambda: len(asked) == 2)
        assert "sonnet" in asked[1]["model"] and not asked[1].get("tools")
        model.script = [lambda _: "The turn is over."] * 3  # one may go to the session's title
        session.type("Never ship on Sundays.")
        session.shows("The turn is over.")
        may_answer.set()
        session.until(lambda: WORDED in machine.run("carry", "brief"))
        may_answer.clear()
        session.type("/clear")
        session.until(lambda: len(asked) == 3)
        assert "Sundays" in json.dumps(asked[2])
        session.type("/exit")
        session.ends()
    may_answer.set()
    machine.settle()
    assert "1 session read, 1 waiting; 950 tokens in 1 call" in machine.run("carry", "doctor")
    machine.run("carry", "uninstall")
    assert not (home / ".claude/skills").exists()


def the_agent_reads_when_asked(client: str, machine: Machine) -> None:
    """With no model set. A task of several parts arrives whole, and leaves nothing in the session that carried it."""
    machine.run("carry", "install", client)
    if client == "codex":
        machine.trust_codex_hooks()
        config = machine.home / ".codex/config.toml"
        approved = '[mcp_servers.carry]\ndefault_tools_approval_mode = "approve"'
        config.write_text(config.read_text(encoding="utf-8").replace("[mcp_servers.carry]", approved), encoding="utf-8")
    reports = [f"Look at report {number} and tell me what its totals are." for number in range(200)]
    turns = [RULE, *(" ".join(reports[start::4]) for start in range(4))]
    chat = machine.home / "chat.jsonl"
    chat.write_text("\n".join(json.dumps({"role": "user", "content": turn}) for turn in turns), encoding="utf-8")
    machine.run("carry", "ingest", str(chat))

    def call(**arguments: object) -> Call:
        if client == "codex":
            return Call("read_sessions", arguments, "mcp__carry")
        return Call("mcp__carry__read_sessions", arguments)

    def hand_back(request: str) -> Call:
        return call(id=re.findall(r'with id=\\"(\w+)', request)[-1], answer=ANSWER)

    allowed = ("--allowedTools", "mcp__carry__read_sessions") if client == "claude" else ()
    script = call(), call(part=2), hand_back
    last = machine.session(client, "Read my unread sessions into carry.", *script, options=allowed)[-1]
    assert all(report in last for report in reports) and "part 2 of 2" in last and "Read 1 session." in last
    (entry,) = machine.entries()
    assert (entry["text"], entry["authority"], len(entry["provenance"])) == (WORDED, "person", 1), entry
    hits = json.loads(machine.run("carry", "search", "labels printed black report totals", "--json"))
    assert {hit["ref"].partition("#")[0] for hit in hits} == {entry["provenance"][0]["ref"].partition("#")[0]}, hits
    assert json.loads(machine.run("carry", "projects", "--json"))[0]["sessions"] == 2
