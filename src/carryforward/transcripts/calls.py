"""Describes a tool call in the same terms whichever agent made it."""

import re
import shlex
from collections.abc import Iterable
from itertools import groupby

from carryforward.hook.actions import (
    COMMAND,
    FILE_TOOLS,
    PATCH,
    PATCH_START,
    PATCH_TOOLS,
    PATH,
    READ_TOOLS,
    SHELL_TOOLS,
    patched_file,
    tool_key,
)
from carryforward.hook.failures import EDGE
from carryforward.own_words import without_recalled
from carryforward.records.session import Call, Edit
from carryforward.transcripts.jsontext import json_value
from carryforward.transcripts.values import Record, first_text, list_at, records_at

LONGEST_SUMMARY = 200
# What the agents call the two sides of an edit.
OLD = ("old_string", "oldString", "old_str", "oldText", "old_text")
NEW = ("new_string", "newString", "new_str", "newText", "new_text", "content", "contents", "file_text", "new_source")
# By this tool of ours an agent hands back what it made of other sessions, which is no part of its own.
_RELAY_TOOL = re.compile(r"(?:.*carry.*)?readsessions")
_RELAY_IN_CODE = re.compile(r"tools\.\w{0,60}read_sessions\(")  # Codex calls tools from a script


def arguments_of(arguments: object) -> Record:
    """Arguments as a record. They may come as JSON inside a string, or as one piece of plain text."""
    if isinstance(arguments, str):
        parsed = json_value(arguments)
        return parsed if isinstance(parsed, dict) else {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def make_call(name: str, arguments: object, output: str = "", failed: bool = False) -> Call:
    given, key = arguments_of(arguments), tool_key(name)
    if _RELAY_TOOL.fullmatch(key) or (key == "exec" and _RELAY_IN_CODE.search(first_text(given, COMMAND))):
        return Call(name=name, failed=failed)
    call = Call(name=name, output=output and clipped(output), failed=failed)
    if key in SHELL_TOOLS:
        call.command, call.shell = _command_line(given), True
        if PATCH_START in call.command:
            _add_patch(call, call.command)
    elif key in PATCH_TOOLS:
        _add_patch(call, first_text(given, PATCH))
        call.command = " ".join(call.changed)
    elif key in FILE_TOOLS and (path := first_text(given, PATH)):
        call.command = path
        if key in READ_TOOLS or given.get("command") == "view":
            call.read = (path,)
        else:
            steps = records_at(given, "edits") or [given]
            edits = (Edit(path, first_text(step, OLD), first_text(step, NEW)) for step in steps)
            call.changed, call.edits = (path,), tuple(edit for edit in edits if edit.old or edit.new)
    else:
        values = (value[:LONGEST_SUMMARY] for value in given.values() if isinstance(value, str))
        call.command = " ".join(" ".join(values).split())[:LONGEST_SUMMARY]
    return call


def clipped(output: str) -> str:
    """The start and the end of a tool's output, which is where errors and totals are."""
    output = without_recalled(output).strip()
    if len(output) <= 2 * EDGE:
        return output
    return f"{output[:EDGE]}\n…\n{output[-EDGE:]}"


def diff_edits(file: str, rows: Iterable[str]) -> tuple[Edit, ...]:
    """One edit for each run of lines that start with "-" or "+"."""
    runs = groupby(rows, lambda row: row.startswith(("-", "+")) and not row.startswith(("--- ", "+++ ")))
    return tuple(_hunk_edit(file, list(run)) for is_hunk, run in runs if is_hunk)


def _hunk_edit(file: str, hunk: list[str]) -> Edit:
    old, new = ("\n".join(row[1:] for row in hunk if row[0] == sign) for sign in "-+")
    return Edit(file, old, new)


def _command_line(given: Record) -> str:
    if isinstance(line := given.get("command"), str) and line and "cmd" not in given:
        return line
    words = [word for word in list_at(given, "command") or list_at(given, "cmd") if isinstance(word, str)]
    if len(words) == 3 and words[1] in ("-c", "-lc", "-Command"):
        return words[2]
    return shlex.join(words) or first_text(given, COMMAND)


def _add_patch(call: Call, patch: str) -> None:
    """Reads the patch language of OpenAI's models: a header for each file, then hunks of "-" and "+" lines."""
    files: list[str] = []
    edits: list[Edit] = []
    hunk: list[str] = []
    for line in [*patch.split("\n"), ""]:
        if files and line.startswith(("-", "+")):
            hunk.append(line)
            continue
        if hunk:
            edits.append(_hunk_edit(files[-1], hunk))
            hunk = []
        if file := patched_file(line):
            files.append(file)
    call.changed, call.edits = tuple(dict.fromkeys(files)), tuple(edits)
