"""How alike two texts are, by the one measure that all stages use; and whether like texts say the same."""

import re
from collections import Counter
from collections.abc import Set
from difflib import SequenceMatcher
from functools import lru_cache

from carryforward.text import one_line
from carryforward.text.phrases import Phrases, folded, words
from carryforward.text.terms import terms

# Without these, the same terms in another order say the same.
_ORDER_MATTERS = Phrases("no, not, never, dont, avoid, without, than, over, instead, before, after, from, to")
_NEGATION = Phrases(
    """no, not, never, dont, doesnt, shouldnt, mustnt, wont, cant, avoid, stop, without, ない, ません, 禁止, 不, 别, 別,
    não, nao, nunca, jamás, jamais, pas, nicht, nie, niemals, kein, keine, keinen, ^non, mai, niet, nooit, geen, не,
    нет, никогда, नहीं, मत, لا, tidak, jangan, không, đừng, 않, 하지 마, 지 마, 금지"""
)
# Numbers, and names that are quoted or look like code: where two rules differ in these, they differ.
_LITERAL = re.compile(r"\d+(?:\.\d+)*|[`'\"]([^`'\"\s]{1,40})[`'\"]|\w{0,40}_\w{0,40}")
_PARALLEL, _OPENING = 0.6, 4  # a likeness; words


@lru_cache(maxsize=20_000)
def topic(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def share(own: Set[object], other: Set[object]) -> float:
    """0 to 1: how much of `own` the other has. Of nothing, that is 0."""
    return len(own & other) / len(own) if own else 0.0


def overlap(one: str | Set[object], two: str | Set[object]) -> float:
    """0 to 1: the same both ways, as the harmonic mean of the two shares. A text stands for its topic."""
    first = topic(one) if isinstance(one, str) else one
    second = topic(two) if isinstance(two, str) else two
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def identical(one: str, two: str) -> bool:
    """But for case, spacing and a full stop. Other signs count: C is not C++."""
    return one_line(one).casefold().rstrip(".!。") == one_line(two).casefold().rstrip(".!。")


def agree(one: str, two: str) -> bool:
    """Of two texts on one topic: neither has a negation, a number or a name against the other."""
    both = folded(f"{one} {two}")
    if topic(one) == topic(two) and not (_ORDER_MATTERS.search(both) or re.search(r"\d", both)):
        return True
    return not texts_differ(one, two, set(topic(one)), set(topic(two)))


def denies(text: str) -> bool:
    return bool(_NEGATION.search(folded(text)))


def texts_differ(one: str, two: str, terms_of_one: set[str], terms_of_two: set[str]) -> bool:
    if denies(one) != denies(two):
        return True
    literals = [{found[1] or found[0] for found in _LITERAL.finditer(text)} for text in (one, two)]
    if literals[0] - literals[1] and literals[1] - literals[0]:
        return True
    # One frame with other words in it is another rule. A restatement changes the frame instead.
    said = [words(text) if text.isascii() else list(text) for text in (one, two)]
    if not (terms_of_one - terms_of_two and terms_of_two - terms_of_one):
        return said[0] != said[1] and Counter(said[0]) == Counter(said[1])  # "A, not B" and "B, not A"
    opens_alike = one.isascii() and said[0][:_OPENING] == said[1][:_OPENING]
    return opens_alike or SequenceMatcher(None, said[0], said[1]).ratio() >= _PARALLEL
