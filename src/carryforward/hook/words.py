"""The keys by which a prompt finds entries. A real stemmer would take longer to import than a hook may run."""

from __future__ import annotations

import re
from functools import lru_cache
from zlib import crc32

from carryforward.text import Memo
from carryforward.text.words import has_content, is_unspaced, names, spaced
from carryforward.text.words import words as split

# Tried in order; the first that leaves three letters is taken off.
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ings", "ing", "ied", "ies", "ed", "ers", "er", "es")
_LAST_LETTERS = "seyi"
_LONGEST_STEM = 6
_LONGEST_NAME = 80


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if not word.isascii():
        return word[:_LONGEST_STEM]
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            break
    while len(word) > 3 and (word[-1] in _LAST_LETTERS or word[-1] == word[-2]):
        word = word[:-1]
    return word[:_LONGEST_STEM]


def words(text: str) -> list[str]:
    """Each identifier whole and in parts."""
    return [word for name in names(text) for word in _OF_NAME[name]]


def _of_name(name: str) -> tuple[str, ...]:
    if name.isascii() and name.isalpha() and name[1:].islower():  # most are one plain word
        return (name[:_LONGEST_NAME].lower(),)
    # A number is a part, so python3 is python too.
    parts = split(spaced(re.sub(r"\d+", " 0 ", name[:_LONGEST_NAME])))
    whole = [name] if len(parts) > 1 and len(name) <= _LONGEST_NAME and not is_unspaced(name) else []
    return (*whole, *filter(has_content, parts))


_OF_NAME = Memo(_of_name)


def key(word: str) -> str:
    """What one of `words` is looked up by."""
    return stem(word) if word.isalpha() and word.islower() else word.casefold()


def keys(text: str) -> list[str]:
    return [key(word) for word in words(text)]


def amount(keys: set[str]) -> float:
    """About how many words these are. Every other pair of characters straddles two words, and is none itself."""
    return sum(0.5 if is_unspaced(key) else 1 for key in keys)


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
