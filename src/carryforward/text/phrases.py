"""Compiles word lists into patterns."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from itertools import groupby

from carryforward.text import WIDE, automaton, beyond_ascii, without_rare_marks
from carryforward.text.words import is_unspaced
from carryforward.text.words import words as all_words

# Of the scripts that have spaces: Latin, Greek, Cyrillic, Hebrew, Arabic and Devanagari.
_IN_A_WORD = "[a-z0-9_\u00df-\u00f6\u00f8-\u05ea\u0620-\u0669\u0900-\u0963]"


class Phrases:
    """Matches any phrase of a comma-separated list in `folded` text, as whole words where the script has spaces.

    In a phrase, `*` stands for the rest of a word, and `^` for the start of the text.
    """

    def __init__(self, listing: str) -> None:
        self._listing = listing

    def search(self, text: str) -> re.Match[str] | None:
        return self.compiled.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self.compiled.match(text)

    def sub(self, replacement: str, text: str) -> str:
        return self.compiled.sub(replacement, text)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        """At first use, since a command needs few of the lists that it imports."""
        spaced: list[str] = []
        unspaced: list[str] = []
        for phrase in filter(None, (" ".join(part.split()) for part in self._listing.split(","))):
            pattern = re.escape(phrase).replace(r"\*", r"\w{0,30}").replace(r"\^", "^")
            (unspaced if _is_wide(phrase) else spaced).append(pattern)
        words = [rf"(?<!{_IN_A_WORD})(?:{_either(spaced)})(?!{_IN_A_WORD})"] if spaced else []
        wide = [rf"(?=[^\0-\x7f])(?:{'|'.join(unspaced)})"] if unspaced and _all_open_wide(unspaced) else unspaced
        return re.compile("|".join(words + wide))


def _is_wide(text: str) -> bool:
    return not text.isascii() and bool(re.search(f"[{WIDE}]", beyond_ascii(text)))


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


@lru_cache(maxsize=64)
def folded(text: str) -> str:
    """Lower case and without apostrophes, since people type don't, dont and don’t."""
    return text.casefold().replace("’", "").replace("'", "")


class Families:
    """Finds which of many named word lists a sentence draws on, in one pass over its words."""

    def __init__(self, listings: Mapping[str, str], fillers: Collection[str]) -> None:
        self._fillers = fillers
        self._listed = [(part.strip(), family) for family, listing in listings.items() for part in listing.split(",")]
        # A sentence is asked about several times over, and for its neighbours' sake.
        self.find = lru_cache(maxsize=4096)(self._find)

    def opening(self, said: list[str]) -> int:
        """Where the first word that says something stands."""
        for place, word in enumerate(said):
            if word not in self._fillers:
                return place
        return 0

    def _find(self, text: str) -> frozenset[str]:
        said = words(text)
        spelled = f"^ {' '.join(said)} "
        if said and said[0] in self._fillers:
            spelled += f"^ {' '.join(said[self.opening(said) :])} "
        found = self._spaced.families(spelled)
        return found | self._unspaced.families(text) if _is_wide(text) else found

    @cached_property
    def _spaced(self) -> "_Listed":
        return _Listed([(_spelled(phrase), family) for phrase, family in self._listed if not _is_wide(phrase)])

    @cached_property
    def _unspaced(self) -> "_Listed":
        return _Listed([(phrase, family) for phrase, family in self._listed if _is_wide(phrase)])


class _Listed:
    def __init__(self, phrases: list[tuple[str, str]]) -> None:
        self._find = automaton.of([phrase.encode() for phrase, _ in phrases])
        self._family = [family for _, family in phrases]

    def families(self, text: str) -> frozenset[str]:
        family = self._family
        return frozenset([family[found[0]] for found in self._find(text.encode("utf-8", "replace"))])


def _spelled(phrase: str) -> str:
    """As `Families` spells a sentence: spaces around each word, and a ^ where it opens."""
    return f"{'^' * phrase.startswith('^')} {' '.join(words(phrase))} "


def words(text: str) -> list[str]:
    """Those of spaced scripts, folded."""
    plain = without_rare_marks(folded(text), " ")
    found = all_words(plain)
    return found if plain.isascii() else [word for word in found if not is_unspaced(word)]
