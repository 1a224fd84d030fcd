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
_OPENING = 5000  # bytes, which tell whether a text is JSON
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
        return any(any(self._matches(part, in_json)) for _, _, part, in_json in self._parts(data))

    def bars(self, session_id: str) -> bool:
        return any(hidden(stone, session_id) in stone.sessions for stone in self._tombstones)

    def scrub(self, text: AnyStr) -> AnyStr:
        """Bytes are UTF-8. A text without the words is given back itself."""
        data = encoded(text) if isinstance(text, str) else text
        pieces: list[bytes | memoryview] = []
        done, view = 0, memoryview(data)
        for start, end, part, in_json in self._parts(data):
            if (clean := self._scrubbed(part, in_json)) != part:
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

    def _parts(self, data: bytes) -> Iterator[tuple[int, int, str, bool]]:
        """Those that are worth reading, each with its place and whether it is a part of JSON."""
        if stretches := self._sieve.stretches(data):
            in_json = spelling.is_json(data[:_OPENING].decode("utf-8", "ignore"))
            yield from ((start, end, text_of(data[start:end]), in_json) for start, end in stretches)

    def _scrubbed(self, text: str, in_json: bool) -> str:
        pieces: list[str] = []
        done = 0
        runs = {run for words in self._matches(text, in_json) for run in _runs(text, words)}
        for start, end in sorted(runs, key=lambda run: (run[0], -run[1])):
            if start >= done:
                bare_number = text[start:end].isdigit() and any(
                    _JSON_NUMBER.match(text, at) for at in range(max(0, start - 4), start)
                )
                pieces += text[done:start], "0" if bare_number else self._mark
            done = max(done, end)
        return "".join([*pieces, text[done:]]) if pieces else text

    def _matches(self, text: str, in_json: bool) -> Iterator[list[Word]]:
        yield from self._lasting.matches(text, in_json)
        for local, spared in self._local:
            found = list(local.matches(text, in_json))
            kept = [(words[0][0], words[-1][1]) for words in spared.matches(text, in_json)] if found else []
            for words in found:
                if not any(start <= words[0][0] and words[-1][1] <= end for start, end in kept):
                    yield words


class _Finder:
    def __init__(self, traces: Iterable[tuple[str, Trace]]) -> None:
        self._by_hint: dict[int, list[tuple[str, Trace]]] = defaultdict(list)
        for salt, trace in traces:
            self._by_hint[trace.hint].append((salt, trace))

    def matches(self, text: str, in_json: bool) -> Iterator[list[Word]]:
        """Most of a text has no phrase's longest word. Only around those is it read in every way."""
        for start, end in merged(self._surroundings(text)) if self._by_hint else ():
            for reading in spelling.readings(text[start:end], in_json=in_json):
                for words in self._in_reading(reading):
                    yield [(start + first, start + last) for first, last in words]

    def _surroundings(self, text: str) -> Iterator[Word]:
        for word, written in spelling.written_forms(text, lambda word: hint(word) in self._by_hint):
            traces = [trace for _, trace in self._by_hint[hint(word)]]
            before, after = max(one.anchor for one in traces), max(one.words - one.anchor - 1 for one in traces)
            for at in spelling.places(text, written):
                end = at + len(written)
                # Most places of a short word are within longer ones. Before it, an escape may end in a letter.
                if not (text[end : end + 1].isascii() and text[end : end + 1].isalnum() and written[-1].isascii()):
                    yield max(0, at - reach(before)), end + reach(after)

    def _in_reading(self, reading: str) -> Iterator[list[Word]]:
        words = spelling.words(reading)
        plain = [spelling.normal(reading[start:end]) for start, end in words]
        hints = {word: hint(word) for word in set(plain)}
        for place, word in enumerate(plain):
            for salt, trace in self._by_hint.get(hints[word], ()):
                first = place - trace.anchor
                if first >= 0 and _digest(salt, plain[first : first + trace.words]) == trace.digest:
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
