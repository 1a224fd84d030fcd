"""Claude.ai's data export: `conversations.json`, or one conversation out of it."""

import re
from collections.abc import Iterator

from carryforward.records.session import Session
from carryforward.transcripts import chats
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import HEAD
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, record_at, records_at, text_at, text_of, texts_of

NAME = "claude-ai"

MESSAGES = "chat_messages"
OWN_FIELD = re.compile(r'"chat_messages"\s*:\s*\[')
# Older replies hold their thinking and whole documents inline.
INLINE = re.compile(r"<(antThinking|antArtifact)\b.*?(?:</\1>|\Z)", re.DOTALL)


def sniff(text: str) -> float:
    return 0.8 if chats.JSON_START.match(text) and OWN_FIELD.search(text, 0, HEAD) else 0


def split(text: str) -> Iterator[tuple[str, str]]:
    return chats.split_export(text, MESSAGES)


def read(text: str) -> Session:
    chat = chats.conversation_in(text, MESSAGES)
    talk = Conversation()
    leaf = text_at(chat.fields, "current_leaf_message_uuid")
    for item in chats.live_branch(chat.items, "uuid", "parent_message_uuid", leaf):
        message = record_at(item.value)
        own_id = chats.message_id(chat, text_at(message, "uuid"))
        _add(talk, Origin(item.line, item.end_line, own_id, parse_time(message.get("created_at"))), message)
    return chats.session_of(chat, NAME, talk.events, started=chat.fields.get("created_at"))


def _add(talk: Conversation, place: Origin, message: Record) -> None:
    # "text" says again what "content" does, where there are both.
    blocks = records_at(message, "content") or [{"text": message.get("text")}]
    if message.get("sender") == "human":
        for attachment in records_at(message, "attachments"):
            talk.machine(place, text_at(attachment, "extracted_content"))
        talk.prompt(place, *texts_of(blocks))
    elif message.get("sender") == "assistant":
        for block in blocks:
            name = text_at(block, "name")
            if block.get("type") == "tool_use":
                talk.call(place, name, name, block.get("input"))
            elif block.get("type") == "tool_result":
                talk.result_block(place, talk.take(name), block)
            else:
                talk.reply(place, INLINE.sub("", text_of(block)))
