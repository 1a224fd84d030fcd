"""Plays an agent's side of the hooks, in this process. The worker is the real one, but runs when the test says."""

import json
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from carryforward.background import worker
from carryforward.hook import disk, events


class Agent:
    """One session. Its transcript is in Claude Code's form, but has what was injected, as Gemini's does."""

    def __init__(self, session, client="claude", folder=None):
        self.session, self.client, self.folder = session, client, folder or Path.cwd()
        self.transcript = Path.home() / f"{session}.jsonl"
        self.notice, self._last = "", None

    def fire(self, event, **fields):
        """What the hook injected."""
        payload = {"session_id": self.session, "cwd": str(self.folder), "transcript_path": str(self.transcript)}
        output = events.respond(self.client, payload | fields | {"hook_event_name": event}, disk.default_home())
        self.notice = output.get("systemMessage", "")
        return output.get("hookSpecificOutput", {}).get("additionalContext", "")

    def before(self, tool, **arguments):
        """Why the call was denied, or else what the hook injected."""
        payload = {"session_id": self.session, "cwd": str(self.folder), "hook_event_name": "PreToolUse"}
        output = events.respond(
            self.client, payload | {"tool_name": tool, "tool_input": arguments}, disk.default_home()
        )
        self.notice, answer = output.get("systemMessage", ""), output.get("hookSpecificOutput", {})
        self.denied = answer.get("permissionDecision") == "deny"
        return answer.get("permissionDecisionReason") or answer.get("additionalContext", "")

    def call(self, tool, result, failed=False, **arguments):
        """Only writes it in the transcript."""
        name = uuid4().hex
        self.write("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": arguments}])
        self.write("user", [{"type": "tool_result", "tool_use_id": name, "content": result, "is_error": failed}])

    def start(self, source="startup"):
        return self.fire("SessionStart", source=source)

    def prompt(self, text):
        injected = self.fire("UserPromptSubmit", prompt=text)
        self.write("user", f"{injected}\n{text}".strip())
        return injected

    def turn(self, text, reply="Done."):
        injected = self.prompt(text)
        self.write("assistant", reply)
        self.fire("Stop")
        work()
        return injected

    def write(self, role, content):
        parent, self._last = self._last, uuid4().hex
        message = {"type": role, "uuid": self._last, "parentUuid": parent, "sessionId": self.session}
        message |= {"timestamp": datetime.now(UTC).isoformat(), "message": {"role": role, "content": content}}
        with self.transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps(message) + "\n")


def work():
    worker.drain(Path(disk.default_home()))


def tell(*rules, session="earlier", **where):
    """An earlier session in which the person says these things."""
    agent = Agent(session, **where)
    for rule in rules:
        agent.write("user", rule)
        agent.write("assistant", "Understood.")
    agent.fire("SessionEnd")
    work()
