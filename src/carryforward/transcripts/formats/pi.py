"""pi's session logs."""

from carryforward.records.session import Problem, Session
from carryforward.transcripts.chats import live_branch
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import JsonItem, head_records, json_lines
from carryforward.transcripts.plaintext import without_command
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, record_at, records_at, text_at, text_of, texts_of

NAME = "pi"

SUMMARIES = ("compaction", "branch_summary")


def sniff(text: str) -> float:
    return 0.8 if any(map(_is_own, head_records(text))) else 0


def _is_own(record: Record) -> bool:
    if record.get("type") == "session":
        return {"id", "cwd", "timestamp"} <= record.keys()
    return record.get("type") == "message" and {"role", "timestamp"} <= record_at(record, "message").keys()


def read(text: str) -> Session:
    problems: list[Problem] = []
    items = [JsonItem(record, line, line) for line, record in json_lines(text, problems)]
    header: Record = next((item.value for item in items if item.value.get("type") == "session"), {})
    entries = [item for item in items if item.value.get("type") != "session"]
    talk = Conversation()
    # A broken line is a gap in the tree, which would cut off everything before it.
    for item in entries if problems else live_branch(entries, "id", "parentId"):
        message, kind = record_at(item.value, "message"), text_at(item.value, "type")
        time = parse_time(message.get("timestamp")) or parse_time(item.value.get("timestamp"))
        # A fork copies messages with the millisecond at which each was made.
        own_id = f"pi-{text_at(message, 'role') or kind}-{time.timestamp():.3f}" if time else ""
        place = Origin(item.line, item.line, own_id, time)
        if kind in SUMMARIES:
            talk.summary(place, text_at(item.value, "summary"))
        elif kind == "message":
            _add(talk, place, message)
    return Session(
        format=NAME,
        events=talk.events,
        id=text_at(header, "id"),
        started=parse_time(header.get("timestamp")),
        cwd=text_at(header, "cwd"),
        problems=problems,
    )


def _add(talk: Conversation, place: Origin, message: Record) -> None:
    role, content = message.get("role"), message.get("content")
    if role == "user":
        talk.prompt(place, *map(without_command, texts_of(content)))
    elif role == "toolResult":
        talk.result(place, talk.take(text_at(message, "toolCallId")), text_of(content), bool(message.get("isError")))
    elif role == "assistant":
        talk.reply(place, text_of(content))
        for block in records_at(content):
            if block.get("type") == "toolCall":
                talk.call(place, text_at(block, "id"), text_at(block, "name"), block.get("arguments"))
        if message.get("stopReason") == "aborted":
            talk.interrupt(place)
