"""Cursor's agent transcripts: lines of `{role, message: {content}}`, with no ids."""

import re
from datetime import datetime, timedelta

from carryforward.records.session import Problem, Session
from carryforward.transcripts.content_ids import with_content_ids
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import head_records, json_lines
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, records_at, text_at, text_of, texts_of

NAME = "cursor"

OWN_START = re.compile(r'\s*\{\s*"role"\s*:\s*"\w+"\s*,\s*"message"\s*:\s*\{\s*"content"')
QUERY, QUERY_END = "<user_query>", "</user_query>"
# <timestamp>Sunday, Mar 1, 2026, 4:42 PM (UTC+5:30)</timestamp>
TIME = re.compile(
    r"<timestamp>(?:[A-Za-z]{3,6}day, )?([^<>()]{8,60})(?:\((?:UTC|GMT)(?:([+-])(\d\d?)(?::?(\d\d))?)?\))?</timestamp>"
)
HIDDEN_THINKING = "[REDACTED]"
CALLS = ("tool_use", "tool_call")
RESULTS = ("tool_result", "tool-result")


def sniff(text: str) -> float:
    return 0.7 if OWN_START.match(text) or any(map(_is_own, head_records(text))) else 0


def _is_own(record: Record) -> bool:
    return "role" in record and "type" not in record and dig(record, "message", "content") is not None


def read(text: str) -> Session:
    problems: list[Problem] = []
    talk = Conversation()
    times: dict[int, datetime | None] = {}
    time = None
    for line, record in json_lines(text, problems):
        place, content = Origin(line, line), dig(record, "message", "content")
        if record.get("role") == "user":
            time = _asked_at(texts_of(content)) or time
            talk.prompt(place, *_typed(texts_of(content)))
        elif record.get("role") == "assistant":
            talk.reply(place, text_of(content).removesuffix(HIDDEN_THINKING))
        elif record.get("type") == "turn_ended" and record.get("status") == "aborted":
            talk.interrupt(place)
        for block in records_at(content):
            if block.get("type") in CALLS:
                talk.call(place, text_at(block, "id"), text_at(block, "name"), block.get("input"))
            elif block.get("type") in RESULTS:
                call = talk.take(first_text(block, ("tool_use_id", "id"))) or talk.take("")
                talk.result_block(place, call, block)
        times[line] = time
    # The ids are made first: stored entries, and a chat's export, know a turn by its words alone.
    events = with_content_ids(talk.events)
    for event in events:
        event.time = times[event.line]
    return Session(format=NAME, events=events, problems=problems)


def _asked_at(blocks: list[str]) -> datetime | None:
    """The last time before the query. Earlier ones are in attached files, and later ones in what was typed."""
    before, is_marked, _ = "\n".join(blocks).rpartition(QUERY)
    if not is_marked or not (stamps := TIME.findall(before)):
        return None
    clock, sign, hours, minutes = stamps[-1]
    ahead = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    time = parse_time(clock)
    return time and (time + ahead if sign == "-" else time - ahead)


def _typed(blocks: list[str]) -> list[str]:
    """Where Cursor marks the person's words, all the rest is context that it added."""
    return [block.rpartition(QUERY)[2].partition(QUERY_END)[0] for block in blocks if QUERY in block] or blocks
