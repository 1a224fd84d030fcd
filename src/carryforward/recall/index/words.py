"""Turns text into the terms of the index. Unlike `terms`, it keeps numbers, order and whole identifiers."""

import re
import unicodedata
from functools import lru_cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from carryforward.text.terms import STOP_WORDS

# A capital that starts a new part. The letter comes first, because `re` can then skip to it.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))")
# getUserById and get_user_by_id, which are also indexed whole, under one spelling.
_IDENTIFIER = re.compile(r"(?<![A-Za-z0-9_])_{0,2}[A-Za-z][a-z0-9]{0,30}[A-Z_][A-Za-z0-9_]{2,40}")
# A run of one script that is written without spaces: katakana, hiragana, or Han and Hangul. It is slow to
# compile, so that waits until it is needed.
_UNSPACED = r"[\u30a1-\u30fc]+|[\u3041-\u309f]+|[\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af]+"
_HIRAGANA = ("\u3041", "\u30a0")
_LONGEST_TERM_BYTES = 60


def analyzer() -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_TERM_BYTES))
    return builder.filter(Filter.lowercase()).filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()


def spaced(text: str) -> str:
    """The text with a space wherever a term ends, which is all that the analyzer knows."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode())
        text = re.sub(_UNSPACED, _pairs, text)
    return _HUMP.sub(lambda capital: " " + capital[0], text)


def identifiers(text: str) -> str:
    odd = " ".join([word for word in text.split() if not word.islower() or "_" in word])
    return " ".join(name.replace("_", "") for name in _IDENTIFIER.findall(odd) if not name.isupper() or "_" in name)


def indexed(text: str) -> str:
    return f"{spaced(text)} {identifiers(text)}"


def analyzed(text: str) -> list[str]:
    """The terms of a text that is already spaced."""
    return _ANALYZER.analyze(text)


def terms_of(text: str) -> list[str]:
    return analyzed(indexed(text))


def is_topical(term: str) -> bool:
    """Hiragana is mostly grammar, as the stop words are."""
    return term not in _STOP_TERMS and not _HIRAGANA[0] <= term < _HIRAGANA[1] and (len(term) > 1 or not term.isascii())


def topic(text: str) -> set[str]:
    return set(_topic(text))


@lru_cache(maxsize=4096)  # each note weighs the same entries
def _topic(text: str) -> tuple[str, ...]:
    return tuple(filter(is_topical, set(terms_of(text))))


def _pairs(run: re.Match[str]) -> str:
    word = run[0]
    return f" {' '.join(word[start : start + 2] for start in range(max(1, len(word) - 1)))} "


_ANALYZER = analyzer()
_STOP_TERMS = frozenset(analyzed(" ".join(STOP_WORDS)))
