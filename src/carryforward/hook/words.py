"""The keys by which a prompt finds entries. A real stemmer would take longer to import than a hook may run."""

from __future__ import annotations

import re
from functools import lru_cache
from zlib import crc32

# Tried in order; the first that leaves three letters is taken off.
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ings", "ing", "ied", "ies", "ed", "ers", "er", "es")
_LAST_LETTERS = "seyi"
_LONGEST_STEM = 6
_LONGEST_NAME = 80
# A word, or words joined as in a path or an identifier.
_NAME = re.compile(r"\w+(?:[./-]\w+)*")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PARTS_OF_ANY_SCRIPT = re.compile(r"[^\W_]+")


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
    """Each identifier whole and in parts; pairs of characters where words are not spaced."""
    found: list[str] = []
    for name in _NAME.findall(text if text.isascii() else _spaced(text)):
        parts = (_PART if name.isascii() else _PARTS_OF_ANY_SCRIPT).findall(name[:_LONGEST_NAME])
        if len(parts) > 1 and len(name) <= _LONGEST_NAME:
            found.append(name)
        for part in parts:
            if _is_wide(part[0]):
                found += [part[start : start + 2] for start in range(len(part) - 1)]
            elif len(part) > 1 and not part.isdigit():
                found.append(part.casefold())
    return found


def key(word: str) -> str:
    """What one of `words` is looked up by."""
    return stem(word) if word.isalpha() and word.islower() else word.casefold()


def keys(text: str) -> list[str]:
    return [key(word) for word in words(text)]


def amount(keys: set[str]) -> float:
    """About how many words these are. Every other pair of characters straddles two words, and is none itself."""
    return sum(0.5 if _is_wide(key[0]) else 1 for key in keys)


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def _is_wide(character: str) -> bool:
    """Katakana, Han or Hangul."""
    return "\u30a1" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7af"


def _spaced(text: str) -> str:
    """With spaces where the script changes, and in place of hiragana, which is mostly grammar."""
    pieces, was_wide = [], False
    for character in text:
        wide = _is_wide(character)
        pieces.append(" " if "\u3040" <= character <= "\u309f" else " " * (wide != was_wide) + character)
        was_wide = wide
    return "".join(pieces)
