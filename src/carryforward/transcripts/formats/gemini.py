"""Gemini CLI's chats: one JSON document in older versions, a JSON Lines change log in newer ones."""

import re

from carryforward.records.session import Session
from carryforward.transcripts.chats import UNIQUE_LENGTH
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import (
    HEAD,
    MESSAGES,
    JsonItem,
    JsonText,
    document_start,
    head_records,
    json_document,
    json_lines,
)
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, list_at, record_at, records_at, text_at, text_of

NAME = "gemini"

OWN_MARK = re.compile(r'"projectHash"\s*:|"type"\s*:\s*"gemini"')
# The files that a prompt names with @ are pasted in after this line.
PASTED_FILES = "--- Content from referenced files ---"
# Notes that the client writes in the person's seat after a shell escape, or to pass on the editor's state.
CLIENT_NOTES = (
    "I ran the following shell command:",
    "Here is the user's editor context",
    "Here is a summary of changes",
)
# The header names the project only by a hash, but the first message tells the model the folder.
WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\n +- (.+)")
CANCELLED = "Request cancelled"
EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)
# What the client puts around a tool's result, and then around what a command printed.
UNTRUSTED = re.compile(r"\A<untrusted_context[^>\n]{0,100}>\n|\n</untrusted_context>\Z")
SHELL = "run_shell_command"
SHELL_LABELS = re.compile(r"\AOutput: |\nProcess Group PGID: \d{1,10}\Z")


def sniff(text: str) -> float:
    if _is_document(text):
        return 0.85 if OWN_MARK.search(text, 0, HEAD) else 0
    return 0.85 if any(map(_is_own, head_records(text))) else 0


def read(text: str) -> Session:
    chat = json_document(text, "messages") if _is_document(text) else _replay(text)
    is_subagent = chat.fields.get("kind") == "subagent"
    talk = Conversation(has_person=not is_subagent)
    for item in chat.items:
        message_id = text_at(item.value, "id")
        lasting_id = message_id if len(message_id) >= UNIQUE_LENGTH else ""
        place = Origin(item.line, item.end_line, lasting_id, parse_time(dig(item.value, "timestamp")))
        _add_message(talk, place, record_at(item.value))
    return Session(
        format=NAME,
        events=talk.events,
        id=text_at(chat.fields, "sessionId"),
        started=parse_time(chat.fields.get("startTime")) or next((event.time for event in talk.events), None),
        cwd=_folder(chat),
        scripted=is_subagent,
        problems=chat.problems,
    )


def _folder(chat: JsonText) -> str:
    opening = text_of(dig(chat.items[0].value, "content")) if chat.items else ""
    found = WORKSPACE.search(opening) if opening.startswith("<session_context>") else None
    return found[1] if found else ""


def _is_document(text: str) -> bool:
    start, messages = document_start(text), MESSAGES.search(text, 0, HEAD)
    if not messages or not text.startswith("{", start):
        return False
    # A change log lists messages too, but not before its first record has ended.
    before = text[start : messages.start()]
    return '"$set"' not in before and "\n{" not in before


def _is_own(record: Record) -> bool:
    is_message = record.get("type") in ("user", "gemini") and {"id", "timestamp", "content"} <= record.keys()
    return "projectHash" in record or "$set" in record or (is_message and "role" not in record)


def _replay(text: str) -> JsonText:
    """The chat as the change log leaves it, but with the messages that were only dropped from the model's context."""
    chat = JsonText()
    messages: dict[str, JsonItem] = {}
    for line, record in json_lines(text, chat.problems):
        updates = records_at(record, "$set", "messages") + records_at(record, "$patch", "updates")
        if "type" in record:
            updates.append(record)
        elif (target := text_at(record, "$rewindTo")) in messages:
            while messages.popitem()[0] != target:
                pass
        else:
            chat.fields = (record_at(record, "$set") or record) | chat.fields
        for update in updates:
            key = text_at(update, "id") or f"line {line}"
            messages[key] = _updated(messages.get(key), update, line)
    chat.items = list(messages.values())
    return chat


def _updated(old: JsonItem | None, update: Record, line: int) -> JsonItem:
    if old is None:
        return JsonItem(update, line, line)
    new = old.value | update
    if not text_of(new.get("content")):  # a resume restates messages as the model is to see them, some without text
        new["content"] = old.value.get("content")
    if calls := records_at(update, "toolCalls"):
        known = {text_at(call, "id"): call for call in records_at(old.value, "toolCalls")}
        changed = {text_at(call, "id"): known.get(text_at(call, "id"), {}) | call for call in calls}
        new["toolCalls"] = list((known | changed).values())
    if text_of(new.get("content")) != text_of(old.value.get("content")):
        return JsonItem(new, line, line)
    return JsonItem(new, old.line, old.end_line if new.get("toolCalls") == old.value.get("toolCalls") else line)


def _add_message(talk: Conversation, place: Origin, message: Record) -> None:
    kind, text = message.get("type"), text_of(message.get("content") or message.get("parts"))
    if kind == "user":
        # What was shown is what was typed: a custom command's expansion and pasted files are not in it.
        typed = (text_of(message.get("displayContent")) or text).partition(PASTED_FILES)[0]
        if not typed.startswith(CLIENT_NOTES):
            talk.prompt(place, typed)
    elif kind in ("gemini", "model"):
        talk.reply(place, text)
        for call in records_at(message, "toolCalls"):
            _add_call(talk, place, call)
    elif kind == "info" and text.startswith(CANCELLED):
        talk.interrupt(place)


def _add_call(talk: Conversation, place: Origin, call: Record) -> None:
    responses = (dig(part, "functionResponse", "response") for part in list_at(call, "result"))
    output = "\n".join(UNTRUSTED.sub("", first_text(response, ("error", "output"))) for response in responses)
    if call.get("name") == SHELL:
        output = SHELL_LABELS.sub("", output)
    failed = call.get("status") in ("error", "cancelled") or bool(EXIT_CODE.search(output[-300:]))
    ran = call.get("status") != "cancelled"
    talk.finished_call(place, text_at(call, "name"), call.get("args"), output, failed, ran=ran)
