"""Compiles word lists into patterns."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import groupby

from carryforward import automaton
from carryforward.text import WIDE, pieces

_WIDE = re.compile(f"[{WIDE}]")


def phrases(listing: str) -> re.Pattern[str]:
    """Matches any phrase of a comma-separated list in `folded` text, as whole words where the script has spaces.

    In a phrase, `*` stands for the rest of a word, and `^` for the start of the text.
    """
    spaced: list[str] = []
    unspaced: list[str] = []
    for phrase in filter(None, (" ".join(part.split()) for part in listing.split(","))):
        pattern = re.escape(phrase).replace(r"\*", r"\w{0,30}").replace(r"\^", "^")
        (unspaced if _WIDE.search(phrase) else spaced).append(pattern)
    words = [rf"(?<![a-z0-9_])(?:{_either(spaced)})(?![a-z0-9_])"] if spaced else []
    wide = [rf"(?=[^\0-\x7f])(?:{'|'.join(unspaced)})"] if unspaced and _all_open_wide(unspaced) else unspaced
    return re.compile("|".join(words + wide))


def _either(patterns: list[str]) -> str:
    """Those that open with the same letter become one branch, so that a word is not tried against every one."""
    branches: list[str] = []
    for plain, run in groupby(patterns, lambda pattern: pattern[0].isalnum()):
        by_letter = defaultdict(list)
        for pattern in run:
            by_letter[pattern[0] if plain else ""].append(pattern[plain:])
        branches += [f"{letter}(?:{'|'.join(rests)})" for letter, rests in by_letter.items()]
    return "|".join(branches)


def _all_open_wide(patterns: list[str]) -> bool:
    return not any(pattern.removeprefix("^")[0].isascii() for pattern in patterns)


def folded(text: str) -> str:
    """Lower case and without apostrophes, since people type don't, dont and don’t."""
    return text.casefold().replace("’", "").replace("'", "")


_WORD = re.compile(rf"[^\W_{WIDE}]+")


class Families:
    """Finds which of many named word lists a sentence draws on, in one pass over its words."""

    def __init__(self, listings: Mapping[str, str], fillers: Collection[str]) -> None:
        self._fillers = fillers
        listed = [(part.strip(), family) for family, listing in listings.items() for part in listing.split(",")]
        self._unspaced = _Listed([(phrase, family) for phrase, family in listed if _WIDE.search(phrase)])
        self._spaced = _Listed([(_spelled(phrase), family) for phrase, family in listed if not _WIDE.search(phrase)])
        self._longest = max(len(words(phrase)) for phrase, _ in listed)
        # A sentence is asked about several times over, and for its neighbours' sake.
        self.find = lru_cache(maxsize=2048)(self._find)

    def opening(self, said: list[str]) -> int:
        """Where the first word that says something stands."""
        for place, word in enumerate(said):
            if word not in self._fillers:
                return place
        return 0

    def _find(self, text: str) -> frozenset[str]:
        said = words(text)
        opening = self.opening(said)
        after_fillers = said[opening : opening + self._longest] if opening else ()
        found = self._spaced.families(f"^ {' '.join(said)} ^ {' '.join(after_fillers)} ")
        return found if text.isascii() else found | self._unspaced.families(text.encode("utf-8", "replace").decode())


class _Listed:
    def __init__(self, phrases: list[tuple[str, str]]) -> None:
        self._find = automaton.of_text([phrase for phrase, _ in phrases])
        self._family = [family for _, family in phrases]

    def families(self, text: str) -> frozenset[str]:
        family = self._family
        return frozenset([family[found[0]] for found in self._find(text)])


def _spelled(phrase: str) -> str:
    """As `Families` spells a sentence: spaces around each word, and a ^ where it opens."""
    return f"{'^' * phrase.startswith('^')} {' '.join(words(phrase))} "


def words(text: str) -> list[str]:
    """Those of spaced scripts, folded."""
    plain = folded(text)
    if plain.isascii():
        return pieces(plain)
    return [word for piece in pieces(plain) for word in ((piece,) if piece.isascii() else _WORD.findall(piece))]
