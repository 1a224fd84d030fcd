"""Compiles word lists into patterns."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from carryforward.text import WIDE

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
    words = [rf"(?<![a-z0-9_])(?:{'|'.join(spaced)})(?![a-z0-9_])"] if spaced else []
    return re.compile("|".join(words + unspaced))


def folded(text: str) -> str:
    """Lower case and without apostrophes, since people type don't, dont and don’t."""
    return text.casefold().replace("’", "").replace("'", "")


_WORD = re.compile(rf"[^\W_{WIDE}]+")


class Families:
    """Finds which of many named word lists a sentence draws on, in one pass over its words."""

    def __init__(self, listings: Mapping[str, str], fillers: Collection[str]) -> None:
        self._fillers = fillers
        self._by_first_word: dict[str, list[tuple[list[str], bool, str]]] = defaultdict(list)
        self._unspaced: list[tuple[str, str]] = []
        for family, listing in listings.items():
            for phrase in (part.strip() for part in listing.split(",")):
                if _WIDE.search(phrase):
                    self._unspaced.append((phrase, family))
                else:
                    wanted = words(phrase)
                    self._by_first_word[wanted[0]].append((wanted, phrase.startswith("^"), family))

    def opening(self, said: list[str]) -> int:
        """Where the first word that says something stands."""
        return next((place for place, word in enumerate(said) if word not in self._fillers), 0)

    def find(self, text: str) -> set[str]:
        said = words(text)
        opening = self.opening(said)
        found = {
            family
            for place, word in enumerate(said)
            for wanted, opens, family in self._by_first_word.get(word, ())
            if (not opens or place in (0, opening)) and said[place : place + len(wanted)] == wanted
        }
        if _WIDE.search(text):
            found.update(family for phrase, family in self._unspaced if phrase in text)
        return found


def words(text: str) -> list[str]:
    """Those of spaced scripts, folded."""
    return _WORD.findall(folded(text))
