"""ChatGPT's data export: `conversations.json`, or one conversation out of it."""

import re
from collections.abc import Iterator

from carryforward.records.session import Session
from carryforward.transcripts import chats
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import HEAD
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, record_at, text_at, texts_of

NAME = "chatgpt"

MESSAGES = "mapping"
OWN_FIELDS = (
    re.compile(r'"mapping"\s*:\s*[\[{]'),
    re.compile(r'"(?:create_time|current_node)"\s*:'),
)
# The other kinds hold thinking, custom instructions and what tools showed.
SAID = ("text", "multimodal_text")
# A citation, which is written between two private-use characters.
CITATION = re.compile("\ue200[^\ue200\ue201]{0,500}\ue201")


def sniff(text: str) -> float:
    return 0.8 if chats.JSON_START.match(text) and all(field.search(text, 0, HEAD) for field in OWN_FIELDS) else 0


def split(text: str) -> Iterator[tuple[str, str]]:
    return chats.split_export(text, MESSAGES)


def read(text: str) -> Session:
    chat = chats.conversation_in(text, MESSAGES)
    talk = Conversation()
    for item in chats.live_branch(chat.items, "id", "parent", text_at(chat.fields, "current_node")):
        message = record_at(item.value, "message")
        own_id = chats.message_id(chat, text_at(item.value, "id"))
        if not dig(message, "metadata", "is_visually_hidden_from_conversation"):
            _add(talk, Origin(item.line, item.end_line, own_id, parse_time(message.get("create_time"))), message)
    return chats.session_of(chat, NAME, talk.events, started=chat.fields.get("create_time"))


def _add(talk: Conversation, place: Origin, message: Record) -> None:
    role, recipient, content = text_at(message, "author", "role"), text_at(message, "recipient"), message.get("content")
    parts = texts_of(dig(content, "parts"))
    body = "\n\n".join(parts) or first_text(content, ("text", "result"))
    if role == "tool":
        failed = dig(message, "metadata", "aggregate_result", "in_kernel_exception") is not None
        talk.result(place, talk.take(text_at(message, "author", "name")), body, failed)
    elif role == "assistant" and recipient not in ("", "all"):
        talk.take(recipient)  # an earlier call that got no result
        talk.call(place, recipient, recipient, body)
    elif text_at(content, "content_type") in SAID:
        if role == "user":
            talk.prompt(place, *parts)
        elif role == "assistant":
            talk.reply(place, CITATION.sub("", body))
