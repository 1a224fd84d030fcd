"""Finds forgotten phrases by their traces and takes them out, leaving lines and JSON intact.

A phrase is its words, in the normal form of `spelling`, whatever stands between them.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, AnyStr

from carryforward.privacy import spelling
from carryforward.privacy.sieve import Sieve, encoded, hint, merged, reach, text_of
from carryforward.privacy.spelling import Word
from carryforward.privacy.tombstone import Tombstone, Trace
from carryforward.text import MARK, fingerprint

# What stands between two words is kept where it may be part of the file's structure.
_STRUCTURE = re.compile(r'["\\\n]')
_JSON_NUMBER = re.compile(r'(?:": ?|[\[,])-?\d[\d.]{0,40}[,\]}]')
_OPENING = 1200  # bytes, which tell whether a text is JSON
# In an address or a file's name, a name loses its accents or its spaces. Shorter words do so by chance: "no table".
_FEWEST_RUN_TOGETHER, _MOST_WORDS_RUN_TOGETHER = 10, 3
# A journal record's own fields, which hold no words of anybody's.
_NOT_WORDS = ("time", "author", "by", "step", "kind", "tier", "door")


def tombstone(
    project: str, now: datetime, phrases: Iterable[str] = (), *, local: Iterable[str] = (), spared: Iterable[str] = ()
) -> Tombstone:
    salt = os.urandom(16).hex()
    forms = [form for phrase in phrases for form in _forms(spelling.phrase_words(phrase))]
    return Tombstone(
        time=now,
        id=salt,
        project=project,
        traces=_traces(salt, forms),
        local=_traces(salt, map(spelling.phrase_words, local)),
        spared=_traces(salt, map(spelling.phrase_words, spared)),
    )


def hidden(stone: Tombstone, name: str) -> str:
    """A session's or an event's id, as the tombstone holds it."""
    return _digest(stone.id, [name])


class Scrubber:
    def __init__(self, tombstones: Sequence[Tombstone], *, local: bool = False, mark: str = MARK) -> None:
        """With `local`, for a text that is older than the tombstones, so their local phrases count too."""
        self._tombstones, self._mark = tombstones, mark
        self._lasting = _Finder((stone.id, trace) for stone in tombstones for trace in stone.traces)
        self._local = [
            (_Finder((stone.id, one) for one in stone.local), _Finder((stone.id, one) for one in stone.spared))
            for stone in tombstones
            if local and stone.local
        ]
        traces = [trace for stone in tombstones for trace in (*stone.traces, *(stone.local if local else ()))]
        # A local phrase stays where a spared one is around it.
        spared = [2 * reach(trace.words) for stone in tombstones if local for trace in stone.spared]
        self._sieve = Sieve(traces, max(spared, default=0))

    def finds(self, text: str | bytes) -> bool:
        data = encoded(text) if isinstance(text, str) else text
        found = self._sieve.stretches(data)
        # At the edge of one stretch, a phrase may lack the spared words around it.
        stretches = merged(found) if self._sieve.context else found
        return any(any(self._matches(text_of(data[start:end]), data)) for start, end in stretches)

    def bars(self, session_id: str) -> bool:
        return any(hidden(stone, session_id) in stone.sessions for stone in self._tombstones)

    def scrub(self, text: AnyStr) -> AnyStr:
        """Bytes are UTF-8. A text without the words is given back itself."""
        data = encoded(text) if isinstance(text, str) else text
        pieces: list[bytes | memoryview] = []
        done, view = 0, memoryview(data)
        for start, end in merged(self._sieve.stretches(data)):
            part = text_of(data[start:end])
            if (clean := self._scrubbed(part, data)) != part:
                pieces += view[done:start], encoded(clean)
                done = end
        if not pieces:
            return text
        whole = b"".join([*pieces, view[done:]])
        return text_of(whole) if isinstance(text, str) else whole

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

    def _scrubbed(self, text: str, whole: bytes) -> str:
        pieces: list[str] = []
        done = 0
        runs = {run for words in self._matches(text, whole) for run in _runs(text, words)}
        for start, end in sorted(runs, key=lambda run: (run[0], -run[1])):
            if start >= done:
                bare_number = text[start:end].isdigit() and any(
                    _JSON_NUMBER.match(text, at) for at in range(max(0, start - 4), start)
                )
                pieces += text[done:start], "0" if bare_number else self._mark
            done = max(done, end)
        return "".join([*pieces, text[done:]]) if pieces else text

    def _matches(self, text: str, whole: bytes) -> Iterator[list[Word]]:
        """In a part of the whole, which is read in every way."""
        readings = spelling.readings(text, in_json=spelling.is_json(whole[:_OPENING].decode("utf-8", "ignore")))
        yield from self._lasting.matches(readings)
        for local, spared in self._local:
            found = list(local.matches(readings))
            kept = [(words[0][0], words[-1][1]) for words in spared.matches(readings)] if found else []
            for words in found:
                if not any(start <= words[0][0] and words[-1][1] <= end for start, end in kept):
                    yield words


class _Finder:
    def __init__(self, traces: Iterable[tuple[str, Trace]]) -> None:
        self._by_hint: dict[int, list[tuple[str, Trace]]] = defaultdict(list)
        for salt, trace in traces:
            self._by_hint[trace.hint].append((salt, trace))

    def matches(self, readings: Iterable[str]) -> Iterator[list[Word]]:
        for reading in readings if self._by_hint else ():
            plain, words = spelling.normal_words(reading), list[Word]()
            anchors = {word: traces for word in set(plain) if (traces := self._by_hint.get(hint(word)))}
            for place, word in enumerate(plain) if anchors else ():
                for salt, trace in anchors.get(word, ()):
                    first = place - trace.anchor
                    if first >= 0 and _digest(salt, plain[first : first + trace.words]) == trace.digest:
                        words = words or spelling.words(reading)
                        yield words[first : first + trace.words]


def _runs(text: str, words: list[Word]) -> Iterator[Word]:
    start = words[0][0]
    for before, after in pairwise(words):
        if _STRUCTURE.search(text, before[1], after[0]):
            yield start, before[1]
            start = after[0]
    yield start, words[-1][1]


def _forms(words: list[str]) -> list[list[str]]:
    if len(words) > _MOST_WORDS_RUN_TOGETHER or len("".join(words)) < _FEWEST_RUN_TOGETHER:
        return [words]
    bare = [re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) for word in words]
    bare = bare if "".join(bare).isascii() else words
    return [words, ["".join(words)], bare, ["".join(bare)]]


def _traces(salt: str, phrases: Iterable[list[str]]) -> tuple[Trace, ...]:
    traces = []
    for words in filter(None, phrases):
        anchor = max(range(len(words)), key=lambda place: len(words[place]))
        traces.append(Trace(len(words), anchor, hint(words[anchor]), _digest(salt, words)).knowing(words))
    return tuple(dict.fromkeys(traces))


def _digest(salt: str, words: list[str]) -> str:
    return fingerprint(salt, *words, length=32)
