"""From an event's payload to its answer, in the same terms for every client."""

from __future__ import annotations

import errno
import json
import os
import sys

from carryforward.hook import disk, log, wording
from carryforward.hook.acting import ToolCall, lift
from carryforward.hook.actions import Action
from carryforward.hook.dialects import (
    AFTER_TOOL,
    BEFORE_COMPACTION,
    BEFORE_TOOL,
    DIALECTS,
    END,
    PLUGIN,
    PROMPT,
    START,
    STOP,
    SUBAGENT,
    TOOL_FAILED,
    Dialect,
    caller,
)
from carryforward.hook.place import EXCLUDED, Place
from carryforward.hook.table import Table

CLIENTS = (*DIALECTS, PLUGIN)
_HIDES_A_STATUS = "|;\n"  # a command line has the status of its last command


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


def respond(named: str, payload: dict[str, object], home: str) -> dict[str, object]:
    call = caller(named, payload)
    event, session = call.event, call.session
    if approval := call.approval():
        return approval
    if named != call.client:
        from carryforward.hook import routes

        if routes.is_answered_elsewhere(named, call):
            return {}
    is_usable = _is_path(call.folder) and _is_path(call.transcript)
    private, paused = disk.is_asked_for_privacy(), os.path.exists(disk.pause_file(home))
    if event in (BEFORE_TOOL, AFTER_TOOL, TOOL_FAILED):
        private = private or disk.is_private(home, session)
        return _at_a_tool(call, home, private=private) if is_usable and not paused else {}
    is_prompt = event == PROMPT and not call.subagent
    lifted = _lifted(call, home) if is_usable and is_prompt else []
    # A transcript is captured whole, so one prompt in private or during a pause keeps all of its session out.
    if event and session and (private or (paused and event == PROMPT)):
        return _marked_private(call, home)
    if not event or not is_usable or private or paused or disk.is_private(home, session):
        return {}
    from carryforward.hook import control, question
    from carryforward.hook.visit import HookCall

    visit = HookCall(call, home)
    if visit.project == EXCLUDED:
        return {}
    answer = None
    if event == START:
        answer = visit.start(call.text("source"), deferred=call.defers_brief)
    elif event == SUBAGENT and call.takes_context():
        answer = visit.subagent()
    elif is_prompt:
        visit.begin_turn()
        answer = visit.prompt(call.text("prompt")) if call.takes_context() else None
    elif event in (STOP, END, BEFORE_COMPACTION):
        visit.job["ended"] = event == END
        visit.capture(turn_is_over=event != BEFORE_COMPACTION)
    parts, notices = (answer.parts, answer.notices) if answer else ([], [])
    notices = [*notices, *(f"lifted the guard {name} for this session" for name in lifted)]
    if event == START and visit.failing:
        parts, notices = [*parts, wording.FAILING], [*notices, "capture is failing: run `carry doctor`"]
    elif visit.failing:
        notices = [*notices, wording.NOT_QUEUED]
    if event == START and visit.in_control:
        notices = [*notices, control.NOTICE]
    if event == START and (after := disk.load(disk.outcome_file(home, disk.FOLLOW_UP))) and after["error"]:
        notices = [*notices, f"after the last session: {after['error']}"]
    if event == START and question.is_to_be_told(home):
        notices = [*notices, question.NOTICE]
    return call.answer(_fenced(parts, visit.log), _notice(notices))


def _at_a_tool(call: Dialect, home: str, *, private: bool) -> dict[str, object]:
    """A private session is given nothing and leaves no trace, but the person's guards still hold in it."""
    action = Action(call.text("tool_name"), call.payload.get("tool_input"))
    if not (action.command or action.reads or action.changes):  # some clients ignore matchers
        return {}
    place = Place(call.folder or os.getcwd())
    if not (table := _table(home, place)):
        return {}
    tool = ToolCall(call.client, call.session, call.subagent, home, place, table)
    if call.event == BEFORE_TOOL and (reason := tool.stop(action, is_logged=not private)):
        return call.denial(reason, _notice(tool.notices))
    if private or not call.takes_context():
        return {}
    tool.files(action)
    if call.event != BEFORE_TOOL and action.command:
        output, failed = call.result()
        if output and (failed is not False or any(sign in action.command for sign in _HIDES_A_STATUS)):
            tool.fix(action, output, failed=bool(failed))
    return call.answer(_fenced(tool.parts, log.Log(home, call.session)), _notice(tool.notices)) if tool.parts else {}


def _fenced(parts: list[str], history: log.Log) -> str:
    if not (text := "\n\n".join(filter(None, parts))):
        return ""
    history.add_size(fenced := wording.fence(text))
    return fenced


def _notice(notices: list[str]) -> str:
    return f"carry: {', '.join(filter(None, notices))}" if any(notices) else ""


def _lifted(call: Dialect, home: str) -> list[str]:
    from carryforward.hook.prompts import typed

    prompt = call.text("prompt")
    table = _table(home, Place(call.folder or os.getcwd())) if "lift guard" in prompt.lower() else None
    return lift(home, call.session, table, typed(prompt)) if table else []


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


def _marked_private(call: Dialect, home: str) -> dict[str, object]:
    """Where no mark can be left in the home, the agent's own log gets one."""
    mark = disk.private_file(home, call.session)
    if disk.save(mark, call.transcript) or disk.touch(mark) or call.event not in (START, PROMPT):
        return {}
    return call.answer(wording.fence(wording.PRIVATE_SESSION + disk.file_name(call.session)))
