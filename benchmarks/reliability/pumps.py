"""Reads a pattern's own syntax tree for the texts that are most likely to make it backtrack."""

import re
from collections.abc import Iterator
from re import _parser

_LETTERS = " a1A_-./\n\t\"'\\<>*#:=(`é"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_LONG = 300  # a repeat that stops sooner costs a bounded amount at each place


def texts(pattern: re.Pattern, size: int) -> Iterator[str]:
    """For each long repeat: the way to it and then its body without end, and both of them over and over."""
    source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")
    for way, body in dict.fromkeys(_repeats(_parser.parse(source, pattern.flags & ~re.LOCALE), "")):
        if body:
            yield f"{way}{body * (size // len(body))}\x01\n\x01"
        if way:
            yield (way + body) * (size // len(way + body)) + "\x01"


def _repeats(nodes, way: str) -> Iterator[tuple[str, str]]:
    for kind, value in nodes:
        if kind.name.endswith("_REPEAT") and value[1] > _LONG:
            yield from ((way, body) for body in _bodies(value[2]))
        for inner in _inner(kind.name, value):
            yield from _repeats(inner, way)
        way += _sample([(kind, value)])


def _inner(kind: str, value) -> list:
    if kind == "BRANCH":
        return value[1]
    if kind == "ATOMIC_GROUP":
        return [value]
    return [value[-1]] if kind.endswith("_REPEAT") or kind in ("SUBPATTERN", "ASSERT", "ASSERT_NOT") else []


def _bodies(nodes) -> list[str]:
    if len(nodes) == 1 and (letters := _letters(*nodes[0])):
        return [*letters[:3], "".join(letters[:2]), "".join(letters[1:6])]
    return [_sample(nodes)]


def _sample(nodes) -> str:
    """A short text that they match."""
    text = ""
    for kind, value in nodes:
        if kind.name.endswith("_REPEAT"):
            text += _sample(value[2]) * value[0]
        elif not kind.name.startswith("ASSERT") and (inner := _inner(kind.name, value)):
            text += _sample(inner[0])
        else:
            text += "".join(_letters(kind, value)[:1])
    return text


def _letters(kind, value) -> list[str]:
    if kind.name == "LITERAL":
        return [chr(value)]
    if kind.name in ("ANY", "NOT_LITERAL"):
        return [letter for letter in _LETTERS if ord(letter) != (value or 10)]
    if kind.name != "IN":
        return []
    own = [
        chr(item if part.name == "LITERAL" else item[0]) for part, item in value if part.name in ("LITERAL", "RANGE")
    ]
    negated = value[0][0].name == "NEGATE"
    return [letter for letter in dict.fromkeys([*_LETTERS, *own]) if _holds(value, letter) != negated]


def _holds(members, letter: str) -> bool:
    for kind, value in members:
        if kind.name == "CATEGORY":
            if bool(re.match(_CATEGORIES[value.name.rpartition("_")[2]], letter)) != ("NOT" in value.name):
                return True
        elif (kind.name == "LITERAL" and value == ord(letter)) or (
            kind.name == "RANGE" and value[0] <= ord(letter) <= value[1]
        ):
            return True
    return False
