"""Turns text into the terms of the index. Unlike `terms`, it keeps numbers, order and whole identifiers."""

from functools import lru_cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from carryforward.text.terms import STOP_WORDS
from carryforward.text.words import identifiers, is_hiragana, spaced

_LONGEST_TERM_BYTES = 60


def analyzer() -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_TERM_BYTES))
    return builder.filter(Filter.lowercase()).filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()


def joined(text: str) -> str:
    """getUserById and get_user_by_id are also indexed whole, under one spelling."""
    return " ".join(identifiers(text)).replace("_", "")


def indexed(text: str) -> str:
    return f"{spaced(text)} {joined(text)}"


def analyzed(text: str) -> list[str]:
    """The terms of a text that is already spaced."""
    return _ANALYZER.analyze(text)


def terms_of(text: str) -> list[str]:
    return analyzed(indexed(text))


def is_topical(term: str) -> bool:
    return term not in _STOP_TERMS and not is_hiragana(term) and (len(term) > 1 or not term.isascii())


def topic(text: str) -> set[str]:
    return set(_topic(text))


@lru_cache(maxsize=4096)  # each note weighs the same entries
def _topic(text: str) -> tuple[str, ...]:
    return tuple(filter(is_topical, set(terms_of(text))))


_ANALYZER = analyzer()
_STOP_TERMS = frozenset(analyzed(" ".join(STOP_WORDS)))
