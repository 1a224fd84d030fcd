"""Cline's and Roo Code's tasks: what was shown (`ui_messages.json`) or sent (`api_conversation_history.json`)."""

import re
from collections import Counter

from carryforward.records.session import Event, Session, Speaker
from carryforward.transcripts.content_ids import content_id, squashed
from carryforward.transcripts.formats.cline.sent import sent_events
from carryforward.transcripts.formats.cline.shown import shown_events
from carryforward.transcripts.jsontext import HEAD, LIST_START, json_document
from carryforward.transcripts.values import dig, text_at

NAME = "cline"

SHOWN = (re.compile(r'"type"\s*:\s*"(?:say|ask)"'), re.compile(r'"(?:say|ask)"\s*:\s*"'))
SENT = re.compile(r'"(?:text|content)"\s*:\s*"<(?:task|user_message)>')
# Cline's CLI keeps the messages that it sent in an object of this shape.
SESSION_START = re.compile(r'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"updated_at"[^\[]{0,500}"agent"\s*:')
# Where the client writes in the person's seat like this, only what is inside its tags is theirs.
OWN_BLOCKS = ("<environment_details>", "] Result:")
# What is sent in the place of an @-mention, after the name.
MENTION = re.compile(r" \(see below for [\w ]{1,40}\)")


def sniff(text: str) -> float:
    is_task = LIST_START.match(text) and (all(one.search(text, 0, HEAD) for one in SHOWN) or SENT.search(text, 0, 1000))
    return 0.8 if is_task or SESSION_START.match(text) else 0


def read(text: str) -> Session:
    task = json_document(text, "messages")
    scripted = task.fields.get("agent", "lead") != "lead"
    if any(dig(item.value, "type") in ("say", "ask") for item in task.items):
        events = shown_events(task.items)
    else:
        is_tagged = not task.fields and any(mark in text for mark in OWN_BLOCKS)
        events = sent_events(task.items, is_tagged, is_subagent=scripted)
    session_id = text_at(task.fields, "sessionId")
    _give_ids(events, session_id)
    started = next((event.time for event in events if event.time), None)
    return Session(
        format=NAME, events=events, id=session_id, started=started, scripted=scripted, problems=task.problems
    )


def _give_ids(events: list[Event], session_id: str) -> None:
    """The two files of a task share no id and no time, so an event is known by its words and the task's."""
    keys = [squashed(MENTION.sub("", event.call.command if event.call else event.text)) for event in events]
    task = next((key for event, key in zip(events, keys, strict=True) if event.speaker is Speaker.PERSON), "")
    seen = Counter[str]()
    for event, key in zip(events, keys, strict=True):
        name = content_id(NAME, session_id or task, event.speaker, key)
        seen[name] += 1
        event.id = content_id(name, seen[name])
