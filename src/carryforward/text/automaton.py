"""Finds many words in one pass. A new Python has no wheel of the fast library for a while, so there is a slow way."""

from collections.abc import Callable, Sequence
from functools import partial

Found = list[tuple[int, int, int]]  # a word's place in the list, its start and its end; by end, the longest first


def of(words: Sequence[bytes], *, for_long_texts: bool = False) -> Callable[[bytes | memoryview], Found]:
    """One for long texts is quicker there, but is larger and takes longer to make."""
    try:
        from ahocorasick_rs import BytesAhoCorasick, Implementation
    except ImportError:
        return partial(one_by_one, words)
    kind = Implementation.DFA if for_long_texts else Implementation.ContiguousNFA
    return partial(BytesAhoCorasick(words, implementation=kind).find_matches_as_indexes, overlapping=True)


def one_by_one(words: Sequence[bytes], text: bytes | memoryview) -> Found:
    text, found = bytes(text), []
    for place, word in [pair for pair in enumerate(words) if pair[1] in text]:
        start = -1
        while (start := text.find(word, start + 1)) >= 0:
            found.append((place, start, start + len(word)))
    return sorted(found, key=lambda one: (one[2], one[1], one[0]))
