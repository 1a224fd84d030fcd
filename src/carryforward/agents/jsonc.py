"""Edits JSON settings in place, so that comments, order and layout survive, and an addition can be undone exactly."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = Sequence[str | int]
_BLANK = re.compile(r"(?:[\s\ufeff]++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|[\w.+-]++')
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
_DEEPEST = 200


@dataclass
class _Node:
    start: int  # of its key, where it has one
    value_start: int
    end: int = 0
    comma: int = -1  # the one that follows it
    value: Any = None
    children: dict[str | int, "_Node"] = field(default_factory=dict)


def loads(text: str) -> Any:
    """Allows comments and trailing commas. Raises json.JSONDecodeError."""
    return _parse(text).value


def put(text: str, keys: Keys, value: object) -> str:
    """Sets a value, making the objects that lead to it. An index past a list's end appends."""
    node = _parse(text)
    unit = found[0] if (found := _INDENT.search(text)) else "  "
    for depth, key in enumerate(keys):
        if not isinstance(node.value, list if isinstance(key, int) else dict):
            wanted = "a list" if isinstance(key, int) else "an object"
            name = ".".join(map(str, keys[:depth])) or "the top level"
            raise json.JSONDecodeError(f"{name} should be {wanted}", text, node.value_start)
        if key not in node.children:
            for inner in reversed(keys[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
            return _append(text, node, label + _dumped(text, value, unit, depth + 1), unit, depth)
        node = node.children[key]
    if node.value == value:
        return text
    return text[: node.value_start] + _dumped(text, value, unit, len(keys)) + text[node.end :]


def remove(text: str, keys: Keys) -> str:
    """What is not there is left so."""
    parent = node = _parse(text)
    for key in keys:
        if key not in node.children:
            return text
        parent, node = node, node.children[key]
    earlier = [child for child in parent.children.values() if child.start < node.start]
    before = text[: node.start].rstrip()
    if node.comma >= 0:
        after = text[node.end : node.comma] + text[node.comma + 1 :]
    else:
        after = text[node.end :]
        if earlier:
            comma = max(child.comma for child in earlier)
            before = before[:comma] + before[comma + 1 :]
    if len(before) == parent.value_start + 1 and after.lstrip()[0] in "]}":
        return before + after.lstrip()
    # What follows must not land in a comment that ends the line before.
    commented = "//" in text[max([parent.value_start, *(child.end for child in earlier)]) : node.start]
    return before + (_newline(text) if commented and not after.startswith(("\n", "\r")) else "") + after


def _append(text: str, parent: _Node, member: str, unit: str, depth: int) -> str:
    last = max(parent.children.values(), key=lambda child: child.start, default=None)
    head = text[: parent.end - 1].rstrip()
    tail = text[len(head) :]
    if last and last.comma >= 0:
        member += ","
    elif last:
        head = f"{head[: last.end]},{head[last.end :]}"
    elif tail[0] in "]}":
        tail = _newline(text) + unit * depth + tail
    return head + _newline(text) + unit * (depth + 1) + member + tail


def _dumped(text: str, value: object, unit: str, depth: int) -> str:
    return json.dumps(value, indent=unit).replace("\n", _newline(text) + unit * depth)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _parse(text: str) -> _Node:
    start = _skip(text, 0)
    root = _value(text, start, start, 0)
    if _skip(text, root.end) < len(text):
        raise json.JSONDecodeError("there is more after the settings end", text, _skip(text, root.end))
    return root


def _value(text: str, start: int, at: int, depth: int) -> _Node:
    node = _Node(start, at)
    closing = {"{": "}", "[": "]"}.get(text[at : at + 1])
    if not closing or depth > _DEEPEST:
        node.value, node.end = _scalar(text, at)
        return node
    at = _skip(text, at + 1)
    while not text.startswith(closing, at):
        key: str | int = len(node.children)
        value_at = at
        if closing == "}":
            key, value_at = _scalar(text, at)
            if not isinstance(key, str) or not text.startswith(":", _skip(text, value_at)):
                raise json.JSONDecodeError('expected "name": value', text, at)
            value_at = _skip(text, _skip(text, value_at) + 1)
        child = node.children[key] = _value(text, at, value_at, depth + 1)
        at = _skip(text, child.end)
        if text.startswith(",", at):
            child.comma, at = at, _skip(text, at + 1)
        elif not text.startswith(closing, at):
            raise json.JSONDecodeError(f"expected , or {closing}", text, at)
    values = {key: child.value for key, child in node.children.items()}
    node.value, node.end = values if closing == "}" else list(values.values()), at + 1
    return node


def _scalar(text: str, at: int) -> tuple[Any, int]:
    found = _SCALAR.match(text, at)
    try:
        return json.loads(found[0] if found else ""), found.end() if found else at
    except ValueError:
        raise json.JSONDecodeError("expected a value", text, at) from None


def _skip(text: str, at: int) -> int:
    return blank.end() if (blank := _BLANK.match(text, at)) else at
