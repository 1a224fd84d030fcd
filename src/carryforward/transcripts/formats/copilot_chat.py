"""Copilot's chat sessions in VS Code: one JSON document, or a snapshot followed by patches."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from carryforward.records.session import Act, Problem, Session, Speaker
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import HEAD, JsonItem, JsonText, json_document, json_lines
from carryforward.transcripts.plaintext import is_button, without_command
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, list_at, record_at, records_at, text_at

NAME = "copilot-chat"

SNAPSHOT_START = re.compile(r'\s*\{\s*(?:"kind"\s*:\s*0\s*,\s*"v"\s*:\s*\{|"v"\s*:\s*\{.*"kind"\s*:\s*0\s*\})')
DOCUMENT_START = re.compile(r"\s*\{")
OWN_FIELD = re.compile(r'"re(?:quester|sponder)Username"\s*:|"requests"\s*:\s*\[\s*\{\s*"requestId"')
SNAPSHOT, SET, APPEND, DELETE = range(4)
# A call of one of these is followed by a "textEditGroup", which names the file.
EDIT_TOOLS = (
    "createFile",
    "replaceString",
    "multiReplaceString",
    "insertEdit",
    "applyPatch",
    "vscode_editFile_internal",
)
DENIED = (False, {"type": 0}, {"type": 5})  # in older versions; refused; skipped
CANCELLED = 2
# What is left of a code block whose edit is stored in parts of its own.
BARE_FENCE = re.compile(r"\s*```+\s*")


def sniff(text: str) -> float:
    return 0.8 if SNAPSHOT_START.match(text) or (DOCUMENT_START.match(text) and OWN_FIELD.search(text, 0, HEAD)) else 0


def read(text: str) -> Session:
    chat = _replay(text) if SNAPSHOT_START.match(text) else json_document(text, "requests")
    talk = Conversation()
    for item in chat.items:
        request = record_at(item.value)
        place = Origin(item.line, item.end_line, text_at(request, "requestId"), parse_time(request.get("timestamp")))
        typed = text_at(request, "message", "text") or text_at(request, "message")
        if request.get("isSystemInitiated"):
            talk.machine(place, typed)
        elif not request.get("confirmation") and not is_button(typed):
            talk.prompt(place, without_command(typed))
        _add_response(talk, place, records_at(request, "response"))
        if request.get("isCanceled") or dig(request, "modelState", "value") == CANCELLED:
            talk.interrupt(place)
    first_time = next((event.time for event in talk.events), None)
    return Session(
        format=NAME,
        events=talk.events,
        id=text_at(chat.fields, "sessionId"),
        started=parse_time(chat.fields.get("creationDate")) or first_time,
        problems=chat.problems,
    )


def _replay(text: str) -> JsonText:
    """The chat after all its patches. A request's lines run from the one that added it to the last that changed it."""
    chat = JsonText()
    lines: list[tuple[int, int]] = []
    for line, patch in json_lines(text, chat.problems):
        path = list_at(patch, "k")
        if patch.get("kind") == SNAPSHOT:
            chat.fields, lines = record_at(patch, "v"), []
        elif path[:1] == ["requests"]:
            try:
                _apply(chat.fields, path, patch)
            except (LookupError, TypeError, AttributeError):
                chat.problems.append(Problem("a patch to something that is not there", line))
                continue
            if len(path) == 1:
                added = len(list_at(patch, "v"))
                del lines[len(list_at(chat.fields, "requests")) - added :]
            elif isinstance(at := path[1], int):
                with suppress(IndexError):
                    lines[at] = (lines[at][0], line)
        lines += [(line, line)] * (len(list_at(chat.fields, "requests")) - len(lines))
    chat.items = [
        JsonItem(request, *span) for request, span in zip(list_at(chat.fields, "requests"), lines, strict=False)
    ]
    return chat


def _apply(state: Any, path: list[object], patch: Record) -> None:
    for step in path[:-1]:
        state = state[step]
    if patch.get("kind") == SET:
        state[path[-1]] = patch.get("v")
    elif patch.get("kind") == DELETE:
        del state[path[-1]]
    elif patch.get("kind") == APPEND:
        # With "i", the list is first cut to that length.
        kept = list_at(state.get(path[-1]) if isinstance(state, dict) else state[path[-1]])[: patch.get("i")]
        state[path[-1]] = kept + list_at(patch, "v")


def _add_response(talk: Conversation, place: Origin, parts: list[Record]) -> None:
    prose: list[str] = []
    for part in parts:
        kind = part.get("kind")
        if kind in (None, "markdownContent"):
            said = text_at(part, "value") or text_at(part, "content", "value")
            prose.append("" if BARE_FENCE.fullmatch(said) else said)
        elif kind == "inlineReference":
            target = part.get("inlineReference")
            path = text_at(target, "path") or text_at(target, "uri", "path")
            prose.append(f"`{text_at(target, 'name') or PurePosixPath(path).name}`")
        elif kind in ("toolInvocationSerialized", "textEditGroup"):
            talk.reply(place, "".join(prose))
            prose = []
            _add_call(talk, place, part)
    talk.reply(place, "".join(prose))


def _add_call(talk: Conversation, place: Origin, part: Record) -> None:
    name, details = text_at(part, "toolId").removeprefix("copilot_"), record_at(part, "toolSpecificData")
    denied = part.get("isConfirmed") in DENIED
    if part["kind"] == "textEditGroup":
        name, arguments = "edit", {"path": text_at(part, "uri", "path")}
    elif name in EDIT_TOOLS and not denied:
        return
    elif details.get("kind") == "todoList":
        todos = [{**item, "content": item.get("title")} for item in records_at(details, "todoList")]
        talk.call(place, "", "todo_write", {"todos": todos})
        talk.take("")
        return
    elif command := first_text(details.get("commandLine"), ("userEdited", "original")) or text_at(details, "command"):
        arguments = {"command": command}
    else:
        paths = [text_at(uri, "path") for uri in record_at(part, "invocationMessage", "uris").values()]
        arguments = {"path": paths[0]} if paths else {"about": text_at(part, "invocationMessage", "value")}
    failed = denied or bool(dig(part, "resultDetails", "isError") or dig(details, "terminalCommandState", "exitCode"))
    talk.finished_call(place, name, arguments, text_at(details, "terminalCommandOutput", "text"), failed)
    if denied:
        talk.add(place, Speaker.PERSON, Act.REJECT)
