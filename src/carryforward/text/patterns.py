"""Patterns that cost almost nothing on a text which they cannot match.

A sentence is put to hundreds of patterns. One pass over it finds which of their literal words it has, and only the
patterns that have theirs are run. Each is compiled when it is first run, which most never are.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import Generic, TypeVar

from carryforward.text import automaton, literals

T = TypeVar("T")

_EVERY: "list[Pattern]" = []
_NUMBERS = count()


class Pattern:
    """In place of `re.compile`, for a constant: it is never freed."""

    def __init__(self, source: str, flags: int = 0) -> None:
        self.source, self.flags = source, flags
        self.bit = 1 << next(_NUMBERS)
        _EVERY.append(self)
        _searcher.cache_clear()

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.source, self.flags)

    @cached_property
    def needed(self) -> set[bytes]:
        return literals.needed(self.source, self.flags)

    def search(self, text: str) -> re.Match[str] | None:
        return None if _ruled_out(text) & self.bit else self.compiled.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return None if _ruled_out(text) & self.bit else self.compiled.match(text)

    def finditer(self, text: str) -> Iterable[re.Match[str]]:
        return () if _ruled_out(text) & self.bit else self.compiled.finditer(text)

    def sub(self, replacement: str, text: str) -> str:
        return text if _ruled_out(text) & self.bit else self.compiled.sub(replacement, text)


class Choice(Generic[T]):
    """Patterns that each stand for something."""

    def __init__(self, patterns: Mapping[T, Pattern]) -> None:
        self._by_bit = {pattern.bit: (meaning, pattern) for meaning, pattern in patterns.items()}
        self._bits = sum(self._by_bit)

    def found_in(self, text: str) -> Iterator[tuple[T, re.Match[str]]]:
        """In the order in which the patterns were made."""
        possible = self._bits & ~_ruled_out(text)
        while possible:
            meaning, pattern = self._by_bit[bit := possible & -possible]
            possible ^= bit
            if found := pattern.compiled.search(text):
                yield meaning, found


@lru_cache(maxsize=4096)
def _ruled_out(text: str) -> int:
    """The bits of the patterns that cannot match."""
    return 0 if (spelled := literals.spelled(text)) is None else _ruled_out_in(spelled)


@lru_cache(maxsize=16)  # a sentence is mostly spelled as its folded form is
def _ruled_out_in(spelled: bytes) -> int:
    find, others, ruled_out = _searcher()
    for word, _, _ in find(spelled):
        ruled_out &= others[word]
    return ruled_out


@cache
def _searcher() -> tuple[Callable[[bytes], automaton.Found], list[int], int]:
    """With each word, the bits of the patterns that do not need it; and the bits of all that need some word."""
    needing: dict[bytes, int] = defaultdict(int)
    screened = [pattern for pattern in _EVERY if pattern.needed]
    for pattern in screened:
        for word in pattern.needed:
            needing[word] |= pattern.bit
    every = sum(pattern.bit for pattern in screened)
    return automaton.of(list(needing)), [every ^ bits for bits in needing.values()], every
