"""What the readers of branching chats share: the live branch, and exports that hold many conversations."""

import json
import re
from collections.abc import Iterator

from carryforward.records.session import Event, Problem, Session
from carryforward.transcripts.content_ids import content_id
from carryforward.transcripts.jsontext import JsonItem, JsonText, json_document
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, first_text, record_at, records_at, text_at

JSON_START = re.compile(r"\s*(?:\[\s*)?\{")
# `split` cannot report a broken export, so it leaves the cause in this field of the last conversation, for `read`.
UNREAD = "unread"
CONVERSATION_ID = ("conversation_id", "uuid", "id")
# An id as short as "m1" is unique only within its conversation.
UNIQUE_LENGTH = 16


def live_branch(items: list[JsonItem], own: str, parent: str, leaf: str = "") -> list[JsonItem]:
    """The messages from the root down to `leaf`, or to the last one. An edit or a retry leaves the others behind."""
    by_id = {text_at(item.value, own): item for item in items}
    if "" in by_id or not any(text_at(item.value, parent) in by_id for item in items):
        return items
    parents = {text_at(item.value, parent) for item in items}
    at = leaf if leaf in by_id else next((name for name in reversed(by_id) if name not in parents), [*by_id][-1])
    branch = []
    while item := by_id.pop(at, None):
        branch.append(item)
        at = text_at(item.value, parent)
    return branch[::-1]


def split_export(text: str, key: str) -> Iterator[tuple[str, str]]:
    """Each conversation under its id, with the messages under `key` as a list, one a line."""
    export = json_document(text, key)
    found = [record_at(item.value) for item in export.items]
    if export.fields:
        found = [{key: found, **export.fields}]
    conversations = [conversation for conversation in found if _messages(conversation, key)]
    if not conversations:
        yield "whole", text
    for conversation in conversations:
        fields = {name: value for name, value in conversation.items() if name != key}
        if export.problems and conversation is conversations[-1]:
            fields[UNREAD] = f"line {export.problems[0].line} of the export: {export.problems[0].cause}"
        messages = _messages(conversation, key)
        head, *rows = (json.dumps(value, ensure_ascii=False) for value in ({**fields, key: []}, *messages))
        label = first_text(fields, CONVERSATION_ID) or content_id(messages[:1])
        yield label, "\n".join([head.removesuffix("]}"), ",\n".join(rows), "]}\n"])


def conversation_in(text: str, key: str) -> JsonText:
    chat = json_document(text, key)
    if key in chat.fields:  # not written by `split_export`, so the lines of its messages are not known
        chat.items = [JsonItem(message, 1, text.count("\n") + 1) for message in _messages(chat.fields, key)]
    if unread := text_at(chat.fields, UNREAD):
        chat.problems.append(Problem(unread))
    return chat


def session_of(chat: JsonText, name: str, events: list[Event], started: object) -> Session:
    own_id = first_text(chat.fields, CONVERSATION_ID)
    return Session(format=name, events=events, id=own_id, started=parse_time(started), problems=chat.problems)


def message_id(chat: JsonText, own: str) -> str:
    return own if len(own) >= UNIQUE_LENGTH or not own else f"{first_text(chat.fields, CONVERSATION_ID)}:{own}"


def _messages(conversation: Record, key: str) -> list[Record]:
    by_id = record_at(conversation, key)
    return [{**record_at(node), "id": name} for name, node in by_id.items()] or records_at(conversation, key)
