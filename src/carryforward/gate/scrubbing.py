"""Finds forgotten phrases by their traces and takes them out, leaving lines and JSON intact.

A phrase is its words, whatever their case and whatever stands between them: punctuation, a line break, or an escape.
"""

import re
import secrets
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

from carryforward.records.forgetting import MARK, Tombstone, Trace
from carryforward.text import WIDE, fingerprint

# A letter that nobody types. It pads a decoded escape to its old length, so that offsets stay the same.
_PAD = "\u3164"
_WORD = re.compile(rf"[{WIDE}]{_PAD}*|[^\W_{WIDE}]+")
_NOT_AS_WRITTEN = re.compile(
    r"\\{1,8}u(?P<code>[0-9a-fA-F]{4})|(?:\\{1,8}n|^) {0,16}\d{1,2}[.)] |\\{1,8}[nrt]|" + re.escape(MARK), re.MULTILINE
)
# What stands between two words is kept where it may be part of the file's structure.
_STRUCTURE = re.compile(r'["\\\n]')
_JSON_NUMBER = re.compile(r'(?:": ?|[\[,])-?\d[\d.]{0,40}[,\]}]')
_REACH = 80  # characters looked at for each word of a phrase
_HINT_MASK = 0xFFF
# A journal record's own fields, which hold no words of anybody's.
_NOT_WORDS = ("time", "author", "by", "step", "kind", "tier", "door")

_Word = tuple[int, int]


def tombstone(phrases: Iterable[str], session_ids: Iterable[str], project: str, now: datetime) -> Tombstone:
    salt = secrets.token_hex(16)
    traces = []
    for phrase in phrases:
        if words := [_normal(word) for word in _WORD.findall(_readable(phrase))]:
            anchor = max(range(len(words)), key=lambda place: len(words[place]))
            traces.append(Trace(len(words), anchor, _hint(words[anchor]), _digest(salt, words)))
    sessions = tuple(_digest(salt, [name]) for name in session_ids)
    return Tombstone(time=now, id=salt, project=project, traces=tuple(dict.fromkeys(traces)), sessions=sessions)


class Scrubber:
    def __init__(self, tombstones: Sequence[Tombstone]) -> None:
        self._tombstones = tombstones
        self._by_hint: dict[int, list[tuple[str, Trace]]] = defaultdict(list)
        for stone in tombstones:
            for trace in stone.traces:
                self._by_hint[trace.hint].append((stone.id, trace))

    def finds(self, text: str) -> bool:
        return next(self._matches(text), None) is not None

    def bars(self, session_id: str) -> bool:
        return any(_digest(stone.id, [session_id]) in stone.sessions for stone in self._tombstones)

    def scrub(self, text: str) -> str:
        pieces: list[str] = []
        done = 0
        for start, end in sorted(run for words in self._matches(text) for run in _runs(text, words)):
            if start >= done:
                bare_number = text[start:end].isdigit() and any(
                    _JSON_NUMBER.match(text, at) for at in range(max(0, start - 4), start)
                )
                pieces += text[done:start], "0" if bare_number else MARK
            done = max(done, end)
        return "".join([*pieces, text[done:]]) if pieces else text

    def scrub_data(self, value: Any) -> Any:
        """Decoded JSON of any shape. A key is scrubbed unless it is a field's name."""
        if isinstance(value, str):
            return self.scrub(value)
        if isinstance(value, dict):
            return {
                key if str(key).isidentifier() else self.scrub_data(key): (
                    item if key in _NOT_WORDS else self.scrub_data(item)
                )
                for key, item in value.items()
            }
        return [self.scrub_data(item) for item in value] if isinstance(value, list | tuple) else value

    def _matches(self, text: str) -> Iterator[list[_Word]]:
        if not self._by_hint:
            return
        view = _readable(text)
        for spelling in set(_WORD.findall(view)):
            for salt, trace in self._by_hint.get(_hint(_normal(spelling)), ()):
                at = view.find(spelling)
                while at >= 0:
                    words = _around(view, at, trace)
                    if _digest(salt, [_normal(view[start:end]) for start, end in words]) == trace.digest:
                        yield words
                    at = view.find(spelling, at + len(spelling))


def _readable(text: str) -> str:
    """Of the same length, with escapes decoded and with blanks for the numbers of a list."""

    def decoded(found: re.Match[str]) -> str:
        letter = chr(int(found["code"], 16)) if found["code"] else " "
        return letter.ljust(len(found[0]), _PAD) if letter.isalnum() else " " * len(found[0])

    return _NOT_AS_WRITTEN.sub(decoded, text)


def _around(view: str, at: int, trace: Trace) -> list[_Word]:
    """The words that the phrase would cover if its anchor stood here."""
    start, end = max(0, at - _REACH * (trace.anchor + 1)), at + _REACH * (trace.words - trace.anchor + 1)
    words = [found.span() for found in _WORD.finditer(view, start, end)]
    first = next((place for place, word in enumerate(words) if word[0] == at), -1) - trace.anchor
    return words[first : first + trace.words] if first >= 0 else []


def _runs(text: str, words: list[_Word]) -> Iterator[_Word]:
    start = words[0][0]
    for before, after in pairwise(words):
        if _STRUCTURE.search(text, before[1], after[0]):
            yield start, before[1]
            start = after[0]
    yield start, words[-1][1]


def _normal(word: str) -> str:
    return word.replace(_PAD, "").casefold()


def _hint(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "replace")) & _HINT_MASK


def _digest(salt: str, words: list[str]) -> str:
    return fingerprint(salt, *words, length=32)
