"""Reads decoded JSON of unknown shape: a missing or mistyped value comes back empty and never raises."""

from typing import Any

Record = dict[str, Any]

# Content blocks that hold something said. Gemini's parts have no type.
TEXT_BLOCKS = (None, "text", "input_text", "output_text")


def dig(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *keys: str) -> str:
    for key in keys:  # `dig` written out, since a large log comes here a million times
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def record_at(value: object, *keys: str) -> Record:
    found = dig(value, *keys)
    return found if isinstance(found, dict) else {}


def list_at(value: object, *keys: str) -> list[object]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def records_at(value: object, *keys: str) -> list[Record]:
    return [item for item in list_at(value, *keys) if isinstance(item, dict)]


def first_text(value: object, names: tuple[str, ...]) -> str:
    """The first of these fields that holds any text."""
    if isinstance(value, dict):
        for name in names:
            if (text := value.get(name)) and isinstance(text, str):
                return text
    return ""


def texts_of(content: object) -> list[str]:
    """The text blocks of a message's content, which is a string, one block or a list. Thinking is left out."""
    texts = []
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            texts.append(block)
        elif isinstance(block, dict) and block.get("type") in TEXT_BLOCKS and not block.get("thought"):
            texts.append(text_at(block, "text"))
    return [text for text in texts if text]


def text_of(content: object) -> str:
    return content if isinstance(content, str) else "\n\n".join(texts_of(content))
