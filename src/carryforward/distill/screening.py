"""Rules out most of a long list of patterns at once, by the literal words that each of them needs."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from carryforward import automaton

_SHORTEST = 2  # bytes; anything shorter is in every text
_CASELESS = range(0x3000, 0xA000)  # Chinese and Japanese
# Patterns that ignore case take these for an "i", and `casefold` does not.
_TURKISH_I = re.compile("[İı]")


class Screen:
    def __init__(self, patterns: Iterable[re.Pattern[str] | str]) -> None:
        self._patterns = [(one, 0) if isinstance(one, str) else (one.pattern, one.flags) for one in patterns]

    def possible(self, text: str) -> Sequence[int]:
        """The places of the patterns that could match somewhere in the text, in order."""
        if not text.isascii() and _TURKISH_I.search(text):
            return range(len(self._patterns))
        find, places, always = self._searcher
        plain = text.casefold().encode("utf-8", "replace").decode()
        return sorted(always.union([places[found[0]] for found in find(plain)]))

    @cached_property
    def _searcher(self) -> tuple[Callable[[str], automaton.Found], list[int], set[int]]:
        needs = [_needed(_parser.parse(*pattern)) for pattern in self._patterns]
        pairs = [(word, place) for place, words in enumerate(needs) for word in words]
        always = {place for place, words in enumerate(needs) if not words}
        return automaton.of_text([word for word, _ in pairs]), [place for _, place in pairs], always


def _needed(parsed: Iterable[tuple[Any, Any]]) -> set[str]:
    """Every match holds one of these. Empty where that cannot be told."""
    choices, run = [], ""
    for operation, operand in parsed:
        if operation.name == "LITERAL" and (operand < 128 or operand in _CASELESS):
            run += chr(operand).lower()
            continue
        choices.append({run})
        if operation.name == "BRANCH":
            # The parser takes out what all branches begin with, so `run` goes back in front.
            choices.append(_of_any([[*((_parser.LITERAL, ord(one)) for one in run), *rest] for rest in operand[1]]))
        elif operation.name == "SUBPATTERN" or (operation.name.endswith("_REPEAT") and operand[0]):
            choices.append(_needed(operand[-1]))
        run = ""
    return max([set(), *(words for words in [*choices, {run}] if _rarity(words) >= _SHORTEST)], key=_rarity)


def _of_any(branches: Iterable[Iterable[tuple[Any, Any]]]) -> set[str]:
    needs = [_needed(branch) for branch in branches]
    return set().union(*needs) if all(needs) else set()


def _rarity(words: set[str]) -> int:
    return min((len(word.encode()) for word in words), default=0)
