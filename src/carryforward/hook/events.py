"""From an event's payload to its answer. Every client's payload has the same shape; OpenCode's is from our plugin."""

from __future__ import annotations

import errno
import json
import os
import sys

from carryforward.hook import disk, log, wording
from carryforward.hook.acting import ToolCall, lift
from carryforward.hook.actions import Action
from carryforward.hook.place import EXCLUDED, Place
from carryforward.hook.table import Table

CLIENTS = ("claude", "codex", "gemini", "opencode")
START, SUBAGENT = "SessionStart", "SubagentStart"
PROMPTS = ("UserPromptSubmit", "BeforeAgent")
END = "SessionEnd"
TURN_ENDS = ("Stop", "AfterAgent", END)
# Gemini's PreCompress is left out: it fires before every request, whether or not anything is compressed.
BEFORE_COMPACTION = "PreCompact"
BEFORE_TOOL = ("PreToolUse", "BeforeTool")
AFTER_TOOL = ("PostToolUse", "PostToolUseFailure", "AfterTool")


def run(arguments: list[str]) -> None:
    """Answers the payload on standard input. Whatever goes wrong, the session goes on."""
    try:
        if len(arguments) != 1 or arguments[0] not in CLIENTS:
            raise ValueError(f"name one client: {', '.join(CLIENTS)}")
        if output := respond(arguments[0], payload_of(sys.stdin.buffer.read()), disk.default_home()):
            # Escaped to ASCII, so that no encoding can spoil it, and unbuffered, so that no error comes at exit.
            os.write(sys.stdout.fileno(), json.dumps(output).encode() + b"\n")
    except Exception as error:
        try:  # noqa: SIM105 (contextlib is slow to import)
            os.write(2, f"carry hook: {type(error).__name__}: {error}\n".encode(errors="replace"))
        except OSError:
            pass


def payload_of(data: bytes) -> dict[str, object]:
    """Empty, with a word to standard error, where it is no JSON object."""
    try:
        payload = json.loads(data.decode("utf-8", "replace").lstrip("\ufeff")) if data.strip() else {}
    except (ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        return payload
    print("carry hook: the payload is not a JSON object", file=sys.stderr)
    return {}


def respond(client: str, payload: dict[str, object], home: str) -> dict[str, object]:
    fields = {name: value for name, value in payload.items() if isinstance(value, str)}
    event, session = fields.get("hook_event_name", ""), fields.get("session_id", "")
    is_usable = all(_is_path(fields.get(name, "")) for name in ("cwd", "transcript_path"))
    private, paused = disk.is_asked_for_privacy(), os.path.exists(disk.pause_file(home))
    if event in (*BEFORE_TOOL, *AFTER_TOOL):
        private = private or disk.is_private(home, session)
        return _at_a_tool(client, payload, fields, home, private=private) if is_usable and not paused else {}
    lifted = _lifted(fields, home) if is_usable and event in PROMPTS and not fields.get("agent_id") else []
    # A transcript is captured whole, so one prompt in private or during a pause keeps all of its session out.
    if event and session and (private or (paused and event in PROMPTS)):
        return _marked_private(home, event, session, fields.get("transcript_path", ""))
    if not event or not is_usable or private or paused or disk.is_private(home, session):
        return {}
    from carryforward.hook import control, question
    from carryforward.hook.visit import HookCall

    visit = HookCall(client, fields, home)
    if visit.project == EXCLUDED:
        return {}
    answer = None
    if event == START:
        answer = visit.start(fields.get("source", ""))
    elif event == SUBAGENT:
        answer = visit.subagent()
    elif event in PROMPTS and not fields.get("agent_id"):
        answer = visit.prompt(fields.get("prompt", ""))
    elif event in (*TURN_ENDS, BEFORE_COMPACTION):
        visit.job["ended"] = event == END
        visit.capture(turn_is_over=event in TURN_ENDS)
    parts, notices = (answer.parts, answer.notices) if answer else ([], [])
    notices = [*notices, *(f"lifted the guard {name} for this session" for name in lifted)]
    if event == START and visit.failing:
        parts, notices = [*parts, wording.FAILING], [*notices, "capture is failing: run `carry doctor`"]
    elif visit.failing:
        notices = [*notices, wording.NOT_QUEUED]
    output: dict[str, object] = {}
    if text := "\n\n".join(filter(None, parts)):
        fenced = wording.fence(text)
        output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": fenced}
        visit.log.add_size(fenced)
    if event == START and visit.in_control:
        notices = [*notices, control.NOTICE]
    if event == START and (after := disk.load(disk.outcome_file(home, disk.FOLLOW_UP))) and after["error"]:
        notices = [*notices, f"after the last session: {after['error']}"]
    if event == START and question.is_to_be_told(home):
        notices = [*notices, question.NOTICE]
    if notice := ", ".join(filter(None, notices)):
        output["systemMessage"] = f"carry: {notice}"
    return output


def _at_a_tool(
    client: str, payload: dict[str, object], fields: dict[str, str], home: str, *, private: bool
) -> dict[str, object]:
    """A private session is given nothing and leaves no trace, but the person's guards still hold in it."""
    event, session = fields["hook_event_name"], fields.get("session_id", "")
    place = Place(fields.get("cwd") or os.getcwd())
    if not (table := _table(home, place)):
        return {}
    call = ToolCall(client, session, fields.get("agent_id", ""), home, place, table)
    action = Action(fields.get("tool_name", ""), payload.get("tool_input"))
    output: dict[str, object] = {}
    if event in BEFORE_TOOL and (reason := call.stop(action, is_logged=not private)):
        denial = {"hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason}
        output = {"decision": "deny", "reason": reason} if client == "gemini" else {"hookSpecificOutput": denial}
    elif not private:
        if event != "BeforeTool":  # Gemini would drop it
            call.files(action)
        if event in AFTER_TOOL and action.command:
            call.fix(action, fields.get("error") or fields.get("tool_response", ""), failed="error" in fields)
    if call.parts:
        fenced = wording.fence("\n\n".join(call.parts))
        output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": fenced}
        log.Log(home, session).add_size(fenced)
    return output | ({"systemMessage": f"carry: {', '.join(call.notices)}"} if call.notices else {})


def _lifted(fields: dict[str, str], home: str) -> list[str]:
    from carryforward.hook.prompts import typed

    prompt = fields.get("prompt", "")
    table = _table(home, Place(fields.get("cwd") or os.getcwd())) if "lift guard" in prompt.lower() else None
    return lift(home, fields.get("session_id", ""), table, typed(prompt)) if table else []


def _table(home: str, place: Place) -> Table | None:
    project = place.project(home)
    return Table.open(os.path.join(home, "cache", project, disk.TABLE)) if project not in ("", EXCLUDED) else None


def _is_path(text: str) -> bool:
    """A job with a path that cannot exist would fail for ever."""
    try:
        os.stat(text)
    except ValueError:
        return False
    except OSError as error:
        return error.errno != errno.ENAMETOOLONG
    return True


def _marked_private(home: str, event: str, session: str, transcript: str) -> dict[str, object]:
    """Where no mark can be left in the home, the agent's own log gets one."""
    mark = disk.private_file(home, session)
    if disk.save(mark, transcript) or disk.touch(mark) or event not in (START, *PROMPTS):
        return {}
    fenced = wording.fence(wording.PRIVATE_SESSION + disk.file_name(session))
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": fenced}}
