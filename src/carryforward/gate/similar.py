"""The entries that a new text repeats, so that its author merges or replaces and does not pile up."""

import re
from collections.abc import Iterable
from functools import lru_cache

from carryforward.distill.likeness import texts_differ
from carryforward.distill.word_lists import Phrases, folded
from carryforward.records.entry import Entry
from carryforward.terms import terms
from carryforward.text import one_line

NEAR = 0.5
_MOST = 3
# Without these, the same terms in another order say the same.
_ORDER_MATTERS = Phrases("no, not, never, dont, avoid, without, than, over, instead, before, after, from, to")


@lru_cache(maxsize=20_000)
def topic(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def overlap(one: str, two: str) -> float:
    """0 to 1: the share of their terms that both have."""
    first, second = topic(one), topic(two)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def near(text: str, entries: Iterable[Entry]) -> list[Entry]:
    scored = sorted(((overlap(text, entry.text), entry) for entry in entries), key=lambda pair: -pair[0])
    return [entry for score, entry in scored[:_MOST] if score >= NEAR]


def identical(one: str, two: str) -> bool:
    """But for case, spacing and a full stop. Other signs count: C is not C++."""
    return one_line(one).casefold().rstrip(".!。") == one_line(two).casefold().rstrip(".!。")


def agree(one: str, two: str) -> bool:
    """Of two texts on one topic: neither has a negation, a number or a name against the other."""
    both = folded(f"{one} {two}")
    if topic(one) == topic(two) and not (_ORDER_MATTERS.search(both) or re.search(r"\d", both)):
        return True
    return not texts_differ(one, two, set(topic(one)), set(topic(two)))
