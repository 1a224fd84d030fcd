"""The neutral form: `{role, content, timestamp?, name?}` as JSON Lines, as one list, or under "messages"."""

import re

from carryforward.records.session import Problem, Session
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import (
    HEAD,
    LIST_START,
    MESSAGES,
    JsonItem,
    JsonText,
    document_start,
    head_records,
    json_document,
    json_lines,
)
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, record_at, records_at, text_at, text_of, texts_of

NAME = "neutral"

# Any reader that knows a file by more than its roles is surer than this.
SURENESS = 0.2
PERSON_ROLES = ("user", "human")
AGENT_ROLES = ("assistant", "ai", "agent", "model", "bot")
TOOL_ROLES = ("tool", "function")
MACHINE_ROLES = ("system", "developer")
TIME_FIELDS = ("timestamp", "time", "created_at", "ts", "date")
ROLE = re.compile(r'"role"\s*:\s*"', re.IGNORECASE)
# For a first message that is longer than the head: only plain fields come before its content.
LONG_START = re.compile(r'\{(?:\s*"\w+"\s*:\s*(?:"[^"\n]*"|[\w.]+)\s*,){0,8}\s*"content"\s*:')
# A tool's message has no field for failure, so its first words have to tell.
FAILURE = re.compile(r"\s*(?:error\b|fatal:|Traceback \(|(?:command |process )?exit(?:ed with)? code:? [1-9])", re.I)


def sniff(text: str) -> float:
    head = text[:HEAD]
    messages = [_message(item) for item in _document(head).items] if _is_document(head) else head_records(head)
    if any({"role", "content"} <= {name.lower() for name in message} for message in messages):
        return SURENESS
    is_long = not messages and LONG_START.search(head, 0, 1000) and (len(text) > HEAD or ROLE.search(head))
    return SURENESS if is_long else 0


def read(text: str) -> Session:
    document = _document(text)
    talk = Conversation()
    for item in document.items:
        message = _message(item)
        time = next((time for name in TIME_FIELDS if (time := parse_time(message.get(name)))), None)
        place = Origin(item.line, item.end_line, time=time, name=text_at(message, "name"))
        if cause := _add_message(talk, place, message):
            document.problems.append(Problem(cause, item.line))
    return Session(
        format=NAME,
        events=talk.events,
        started=next((event.time for event in talk.events if event.time), None),
        problems=sorted(document.problems, key=lambda problem: problem.line or 0),
    )


def _message(item: JsonItem) -> Record:
    return {name.lower(): value for name, value in record_at(item.value).items()}


def _is_document(text: str) -> bool:
    start, messages = document_start(text), MESSAGES.search(text, 0, HEAD)
    is_wrapped = messages and text.startswith("{", start) and not ROLE.search(text, 0, messages.start())
    return bool(is_wrapped or LIST_START.match(text, start))


def _document(text: str) -> JsonText:
    if _is_document(text):
        return json_document(text, "messages")
    document = JsonText()
    document.items = [JsonItem(record, line, line) for line, record in json_lines(text, document.problems)]
    return document


def _add_message(talk: Conversation, place: Origin, message: Record) -> str | None:
    """Adds the message's events, or says what is wrong with it."""
    role, content = text_at(message, "role").strip().lower(), message.get("content")
    if not role:
        return 'a message needs a "role"'
    if role in PERSON_ROLES:
        if not isinstance(content, str | list | dict):
            return 'a message needs a "content" that is text or a list of blocks'
        for block in records_at(content):
            if block.get("type") == "tool_result":
                talk.result_block(place, talk.take(text_at(block, "tool_use_id")), block)
        talk.prompt(place, *texts_of(content))
    elif role in AGENT_ROLES:
        _add_reply(talk, place, message)
    elif role in TOOL_ROLES:
        output = text_of(content)
        failed = bool(message.get("is_error", message.get("status") == "error" or FAILURE.match(output)))
        talk.result(place, talk.take(text_at(message, "tool_call_id")), output, failed, ran=True)
    else:
        talk.machine(place, text_of(content))
        if role not in MACHINE_ROLES:
            return (
                f'the role {role[:40]!r} is not known, so it is not taken as the person\'s; use "user" or "assistant"'
            )
    return None


def _add_reply(talk: Conversation, place: Origin, message: Record) -> None:
    talk.reply(place, text_of(message.get("content")))
    calls = [block for block in records_at(message, "content") if block.get("type") == "tool_use"]
    calls += records_at(message, "tool_calls") + records_at([message.get("function_call")])
    for call in calls:
        function = record_at(call, "function") or call
        arguments = next((given for name in ("arguments", "input", "args") if (given := dig(function, name))), None)
        talk.call(place, first_text(call, ("id", "call_id")), text_at(function, "name"), arguments)
