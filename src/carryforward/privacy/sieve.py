"""Says where in a text a forgotten phrase may stand, many times faster than `spelling` can read it.

It may give too much, and never too little. Most of a log is plain ASCII, whose words a table can cut out of the bytes.
Only a piece with an escape or another alphabet in it is decoded.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from carryforward.privacy import spelling
from carryforward.privacy.tombstone import Trace

Stretch = tuple[int, int]

_HINT_MASK = 0xFFF
_LONGEST_WORD, _USUAL_WORD = 150, 40  # characters, with escapes and with what stands before the next
_BLOCK = 100_000  # bytes; each word that has a phrase's hint costs a search of its block
# No word and no escape has one of these in it. What stands between them is a piece.
_CUTS = b' ",\n/+'
_CUT = re.compile(b"[%s]" % _CUTS)
_NOT_CONTINUING = bytes([*range(0x80), *range(0xC0, 0x100)])  # the bytes that begin a character
_LOWER = bytes(range(256)).lower()
_TO_WORDS = bytes(code if bytes([code]).isalnum() else 32 for code in _LOWER)
# The first byte of a character beyond ASCII becomes ESC, so that one search finds both. E2 has a pattern of its own.
_TO_PIECES = bytes(32 if code in _CUTS else 0x1B if code >= 0xC0 and code != 0xE2 else code for code in _LOWER)
# All that `spelling.decoded` may change, and every letter beyond ASCII. One pattern for all would be slower by far.
_ODD = [
    re.compile(start + rb"[^ ]*")
    for start in (
        rb"\x1b",
        rb"\xe2(?!\x80[\x90-\xa7]|\x86[\x90-\xbf]|[\x87-\x90\x94-\x9c])",  # not dashes, arrows, boxes and ticks
        rb"\\(?:[ux][0-9a-f]{2}|[023][0-7]{2}|e\[)",
        rb"%[0-9a-f]{2}",
        rb"=[89a-f][0-9a-f]",
        rb"&[#0-9a-z]{2,10};",
    )
]


def hint(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "replace")) & _HINT_MASK


def reach(words: int) -> int:
    """How many characters so many words may take. Few of a sentence's are written at great length."""
    return _LONGEST_WORD * min(words + 1, 2) + _USUAL_WORD * words


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


class Sieve:
    def __init__(self, traces: Iterable[Trace], context: int = 0) -> None:
        """`context` is how many more characters are needed on each side to judge a phrase."""
        self.context = context
        self._by_word: dict[str, list[Trace]] = defaultdict(list)
        self._by_hint: dict[int, list[Trace]] = defaultdict(list)
        for trace in traces:
            (self._by_word[trace.plain[trace.anchor]] if trace.plain else self._by_hint[trace.hint]).append(trace)

    def stretches(self, data: bytes) -> Iterator[Stretch]:
        """Of whole pieces, as they are found. They may overlap."""
        start = 0
        while start < len(data) and (self._by_word or self._by_hint):
            end = _next_cut(data, start + _BLOCK)
            around: dict[Trace, list[Stretch]] = defaultdict(list)
            for word, first, last in self._anchors(data[start:end]):
                for trace in self._traces(word):
                    sides = reach(trace.anchor), reach(trace.words - trace.anchor - 1)
                    around[trace].append(_widened(data, start + first, start + last, *sides))
            likely = (
                _widened(data, first, last, self.context, self.context)
                for trace, stretches in around.items()
                for first, last in _whole_pieces(data, stretches)
                if not trace.plain or _has_all(data[first:last], trace.plain)
            )
            yield from _whole_pieces(data, likely)
            start = end

    def _traces(self, word: str) -> list[Trace]:
        return self._by_word.get(word, []) + self._by_hint.get(hint(word), [])

    def _anchors(self, block: bytes) -> Iterator[tuple[str, int, int]]:
        """Each word that may be a phrase's longest, with its place."""
        spaced = b" %s " % block.translate(_TO_WORDS)
        wanted = set(map(encoded, self._by_word))
        if hints := self._by_hint:
            words = set(spaced.split())
            words.update([word[1:] for word in words if word[0] in b"nrt" and word[1:]])  # after a backslash
            wanted.update([word for word in words if zlib.crc32(word) & _HINT_MASK in hints])
        for word in wanted:
            for at in spelling.places(spaced, word + b" "):
                if spaced[at - 1] in b" nrt":
                    yield word.decode(), at - 1, at - 1 + len(word)
        odd = _odd_pieces(block.translate(_TO_PIECES), block)
        if odd and (hints or any(map(spelling.letters(odd).__contains__, self._by_word))):
            for plain, written in spelling.written_forms(odd, lambda word: bool(self._traces(word))):
                form = encoded(written)
                yield from ((plain, at, at + len(form)) for at in spelling.places(block, form))


def _odd_pieces(cut: bytes, data: bytes) -> str:
    spans = (found.span() for pattern in _ODD for found in pattern.finditer(cut))
    return text_of(b"\n".join({data[cut.rfind(b" ", 0, start) + 1 : end] for start, end in spans}))


def _has_all(data: bytes, words: Iterable[str]) -> bool:
    cut = data.translate(_TO_PIECES)
    missing = [word for word in words if not word.isascii() or word.encode() not in cut]
    return not missing or all(map(spelling.letters(_odd_pieces(cut, data)).__contains__, missing))


def _widened(data: bytes, start: int, end: int, before: int, after: int) -> Stretch:
    """By at least so many characters."""
    near = data[max(0, start - 4 * before) : end + 4 * after]
    more = len(near.translate(None, _NOT_CONTINUING))
    return max(0, start - before - more), end + after + more


def _next_cut(data: bytes, at: int) -> int:
    return found.start() if (found := _CUT.search(data, at)) else len(data)


def _whole_pieces(data: bytes, stretches: Iterable[Stretch]) -> list[Stretch]:
    """So that no word, escape or character is cut in two."""
    whole, done = [], 0
    for start, end in merged(stretches):
        if end > done:
            first = done
            for cut in _CUTS:
                first = max(first, data.rfind(cut, first, start))
            whole.append((first, done := _next_cut(data, end)))
    return merged(whole)
