"""OpenCode's exports: `{info, messages: [{info, parts}]}`."""

import re

from carryforward.readers.conversation import Conversation, Place
from carryforward.readers.jsontext import HEAD, document_start, json_document
from carryforward.readers.times import parse_time
from carryforward.readers.values import Record, dig, first_text, record_at, records_at, text_at, text_of
from carryforward.records.session import Session

NAME = "opencode"

SESSION_INFO = re.compile(r'\{\s*"info"\s*:\s*\{')
OWN_FIELDS = re.compile(r'"(?:sessionID|projectID)"\s*:|"id"\s*:\s*"ses_')
MESSAGE_START = re.compile(r'"messages"\s*:\s*\[\s*\{\s*"(?:info|parts)"')
TEMPLATE_SECTIONS = 2
ABORTED = "MessageAbortedError"


def sniff(text: str) -> float:
    start = document_start(text)
    if not text.startswith("{", start):
        return 0
    has_info = SESSION_INFO.match(text, start) and OWN_FIELDS.search(text, 0, HEAD)
    return 0.85 if has_info or MESSAGE_START.search(text, 0, HEAD) else 0


def read(text: str) -> Session:
    export = json_document(text, "messages")
    info = record_at(export.fields, "info")
    is_subagent = bool(info.get("parentID"))
    # `opencode run` takes the question tool away, since nobody is there to answer.
    rules = records_at(info, "permission")
    is_headless = any((rule.get("permission"), rule.get("action")) == ("question", "deny") for rule in rules)
    undone_from = "" if dig(info, "revert", "partID") else text_at(info, "revert", "messageID")
    talk = Conversation(has_person=not is_subagent)
    for item in export.items:
        message = record_at(item.value, "info")
        if undone_from and message.get("id") == undone_from:
            break
        place = Place(item.line, item.end_line, _lasting_id(message), parse_time(dig(message, "time", "created")))
        place.headless = is_headless
        parts = records_at(item.value, "parts")
        if message.get("role") == "user":
            _add_prompt(talk, place, parts, is_headless)
        elif message.get("summary") is True:
            talk.summary(place, text_of(parts))
        elif message.get("role") == "assistant":
            _add_reply(talk, place, parts)
            if dig(message, "error", "name") == ABORTED:
                talk.interrupt(place)
    return Session(
        format=NAME,
        events=talk.events,
        id=text_at(info, "id"),
        started=parse_time(dig(info, "time", "created")),
        cwd=text_at(info, "directory"),
        scripted=is_subagent or is_headless,
        problems=export.problems,
    )


def _lasting_id(message: Record) -> str:
    """A fork gives the messages that it copies new ids, but keeps the millisecond at which each was made."""
    created = dig(message, "time", "created")
    if isinstance(created, int) and created % 1000:
        return f"opencode-{text_at(message, 'role')}-{created}"
    return text_at(message, "id")


def _add_prompt(talk: Conversation, place: Place, parts: list[Record], is_headless: bool) -> None:
    text = text_of([part for part in parts if not part.get("synthetic") and not part.get("ignored")]).strip()
    if is_headless and text.startswith('"') and text.endswith('"'):  # the command line adds these
        text = text[1:-1].replace('\\"', '"')
    # Nothing marks a slash command's template, which is stored as if typed. Its form gives it away.
    if text.startswith("# ") and text.count("\n## ") >= TEMPLATE_SECTIONS:
        talk.machine(place, text)
    else:
        talk.prompt(place, text)


def _add_reply(talk: Conversation, place: Place, parts: list[Record]) -> None:
    for part in parts:
        if part.get("type") == "tool":
            state = record_at(part, "state")
            failed = state.get("status") == "error" or bool(dig(state, "metadata", "exit"))
            output, ran = first_text(state, ("error", "output")), "error" not in state
            talk.finished_call(
                place, text_at(part, "tool"), state.get("input"), output, failed, state.get("metadata"), ran
            )
        elif not part.get("synthetic"):
            talk.reply(place, text_of(part))
