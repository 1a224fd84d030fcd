"""The `events.jsonl` of Copilot's CLI, which its agent in VS Code writes as well."""

import re

from carryforward.records.session import Problem, Session
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import head_records, json_lines
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, record_at, text_at

NAME = "copilot-cli"

OWN_TYPES = ("session.start", "user.message", "assistant.message")
# A command that ran is a success to Copilot, whatever its status.
STATUS = re.compile(r"<(?:shellId: \S{1,80} )?(?:completed|exited) with exit code (-?\d{1,10})>")


def sniff(text: str) -> float:
    return 0.8 if any(record.get("type") in OWN_TYPES and "data" in record for record in head_records(text)) else 0


def read(text: str) -> Session:
    problems: list[Problem] = []
    talk = Conversation()
    start: Record = {}
    branch = ""
    for line, record in json_lines(text, problems):
        kind, data = text_at(record, "type"), record_at(record, "data")
        if kind == "session.start":
            start = start or data
        branch = text_at(data, "context", "branch") or branch
        is_subagent = bool(data.get("parentToolCallId") or record.get("agentId"))
        time = parse_time(record.get("timestamp"))
        _add(talk, Origin(line, line, text_at(record, "id"), time, branch=branch, aside=is_subagent), kind, data)
    return Session(
        format=NAME,
        events=talk.events,
        id=text_at(start, "sessionId"),
        started=parse_time(start.get("startTime")),
        cwd=text_at(start, "context", "cwd"),
        problems=problems,
    )


def _add(talk: Conversation, place: Origin, kind: str, data: Record) -> None:
    if kind == "user.message":
        # A skill, a hook or another agent names itself as the source.
        is_typed = text_at(data, "source") in ("", "user") and not data.get("isAutopilotContinuation")
        say = talk.prompt if is_typed else talk.machine
        say(place, text_at(data, "content"))
    elif kind == "assistant.message":
        talk.reply(place, text_at(data, "content"))
    elif kind == "tool.execution_start":
        talk.call(place, text_at(data, "toolCallId"), text_at(data, "toolName"), data.get("arguments"))
    elif kind == "tool.execution_complete":
        output = text_at(data, "result", "content") or text_at(data, "error", "message")
        rest, _, last = output.rpartition("\n")
        status, call = STATUS.fullmatch(last), talk.take(text_at(data, "toolCallId"))
        if status:
            talk.result(place, call, rest, status[1] != "0", ran=True)
        else:
            talk.result(place, call, output, data.get("success") is False)
    elif kind == "session.compaction_complete":
        talk.summary(place, text_at(data, "summaryContent"))
    elif kind == "abort":
        talk.interrupt(place)
