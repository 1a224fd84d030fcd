"""The terms of a text, for comparing topics in any language."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any

from carryforward.text import Memo, pieces
from carryforward.text.words import has_content, is_katakana, pairs, words

# English words that say nothing of a topic. Those of other languages lose their weight by being common.
STOP_WORDS = frozenset(
    """a about above after again all also am an and any anything are aren as at be because been before being below both
    but by can cannot could couldn did didn do does doesn doing don done dont down during each either else etc even
    ever every few for from further get gets go goes going got had has have haven having he her here him his how i if
    im in into is isn it its itself just let lets like ll made make makes many may maybe me might more most much must my
    need needs no nor not now of off ok okay on once one only or other our out over own please re really right said same
    say see seems shall she should shouldn so some something still such sure than thanks that thats the their them then
    there these they thing things think this those though through to too try under until up us use used uses using ve
    very want wanted was wasn way we well were what when where whether which while who why will with won would yeah yes
    yet you your""".split()  # noqa: SIM905
)
_LONGEST_TERM = 40


@lru_cache(maxsize=30_000)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(_stemmer_maker()().stemWord(word)) if word.isascii() and word.isalpha() else word


@cache
def _stemmer_maker() -> Callable[[], Any]:
    try:
        from Stemmer import Stemmer
    except ImportError:  # a new Python has no wheel of it for a while; these are the same rules, in Python
        from snowballstemmer.english_stemmer import EnglishStemmer

        return partial(EnglishStemmer)
    return partial(Stemmer, "english", 0)


def terms(text: str) -> list[str]:
    """Stemmed words and the parts of identifiers; pairs of characters where words are not spaced."""
    return list(chain.from_iterable(map(_OF_PIECE.__getitem__, pieces(text))))


def term_set(text: str) -> set[str]:
    return set().union(*map(_OF_PIECE.__getitem__, pieces(text)))


def _of_piece(piece: str) -> tuple[str, ...]:
    found: list[str] = []
    for word in filter(has_content, words(piece)):
        if word not in STOP_WORDS:
            # A run of katakana is one loanword, which its many pairs would make outweigh the rest.
            found += [word] if is_katakana(word) else [stem(part[:_LONGEST_TERM]) for part in pairs(word)]
    return tuple(found)


_OF_PIECE = Memo(_of_piece)
