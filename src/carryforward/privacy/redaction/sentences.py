"""Cut the words on either side of a place out of text that may be JSON at any depth of escaping."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import NamedTuple

from carryforward.privacy.redaction.possessive import compile_pattern


class WordKind(Enum):
    MARK = auto()  # redacted already
    QUOTED = auto()
    LATIN = auto()  # with its digits and symbols
    FOREIGN = auto()  # a run of another script
    LINK = auto()  # a colon, a dash or the like
    COMMA = auto()
    SLASH = auto()
    STOP = auto()  # of a sentence
    BREAK = auto()  # of a line
    END = auto()  # of the text, or of a JSON string


class Word(NamedTuple):
    kind: WordKind
    text: str
    start: int
    end: int


_KINDS = {kind.name + alternative: kind for kind in WordKind for alternative in ("", "_", "__")}
_BYTES_AFTER = 2400
_BYTES_BEFORE = 400
_WORDS = 32
# The rest of a line and the next one that holds something, short of the end of a JSON string.
_LINE = rb"""(?:[^\\\n"]++|\\++[^n\n]|"(?![,}\]]["{,}\]]))*+"""
_LINES = compile_pattern(_LINE + rb"(?:(?:\n|\\++n)(?:\s|\\++[nr]|```\w*+)*+" + _LINE + rb")?+")
_ESCAPE = re.compile(r'(\\+)(?:u([0-9a-fA-F]{4})|([nrtbf/"]))?')
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "/": "/", None: "\\"}
# An escaped `"` becomes a character of private use that tells its depth, as only quotes of one depth pair up.
_DEEP_QUOTES = 0xF700
DOUBLE_QUOTE = '"\uf700-\uf7ff'
_LETTER = "A-Za-z0-9À-ÖØ-öø-ɏḀ-ỿ０-９Ａ-Ｚａ-ｚ"
_INNER = rf"{_LETTER}!#$%&*+/<=>?@\\^_{{|}}~()\[\].:;,€£§＠＃＄％＆＊-"
_NOT_FOREIGN = r"\x00-\u036f\u1e00-\u200b\u200e-\u2bff\u3000-\u303f\ud800-\uf8ff\uff00-\uff5e،؟۔।"
_IN_QUOTES = rf"[^{DOUBLE_QUOTE}\x00-\x1f]{{1,200}}?"


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<BREAK>[\r\n](?:\s|```\w*)*)
        | (?:[{DOUBLE_QUOTE}'`“„«‘「『](?=\[redacted:))?(?P<MARK>\[redacted:[a-z-]+\])
          (?:['`”“»’」』]|[{DOUBLE_QUOTE}](?=[ .]))?
        | (?P<double>[{DOUBLE_QUOTE}])(?![\s,:}}\]])(?P<QUOTED>{_IN_QUOTES})(?P=double)
        | (?<![{_LETTER}])(?P<single>'|`++)(?!\s)(?P<QUOTED_>{_IN_QUOTES})(?P=single)
        | [“„«‘「『【＂《]\ ?(?P<QUOTED__>{_IN_QUOTES})\ ?[”“»’」』】＂》]
        | (?P<END>[{DOUBLE_QUOTE}\x00-\x08\x0b-\x1f])
        | (?P<LINK>[-=]+>|:(?!:)|=(?!=)|[：＝→—–\t]|-+(?=\s))
        | (?P<SLASH>[/|](?=\s|\[redacted:)|／)
        | (?P<COMMA>[,，、،()（）]|[.?](?=\ It(?:'s|’s|\ is)\ ))
        | (?P<STOP>[.;!?]+(?![{_INNER}])|[。；！？।۔؟])
        | \*\*+
        | (?P<LATIN>(?:[\u0400-\u04ff]+(?=\d))?(?>[.,:;)?]*+(?!\*\*(?![{_LETTER}])|\[redacted:)[{_INNER}])+)
        | (?P<FOREIGN>[^{_NOT_FOREIGN}]+)
        """,
        re.VERBOSE,
    )


class Side:
    """The text on one side of a place, with its escapes undone."""

    def __init__(self, data: bytes) -> None:
        self._written = data.decode("utf-8", "surrogateescape")
        self.text = _ESCAPE.sub(_unescaped, self._written) if "\\" in self._written else self._written

    def words(self, start: int = 0, end: int = _BYTES_AFTER) -> Iterator[Word]:
        for found in _pattern().finditer(self.text, start, end):
            if name := found.lastgroup:
                yield Word(_KINDS[name], found[name], *found.span(name))

    def first_words(self, start: int) -> list[Word]:
        """The rest of the sentence and the line after it. An END is always last."""
        words: list[Word] = []
        end, stop = WordKind.END, WordKind.STOP
        for word in islice(self.words(start), _WORDS):
            if word.kind is end or (words and words[-1].kind is stop and word.kind is not WordKind.BREAK):
                break
            words.append(word)
        return [*words, Word(WordKind.END, "", 0, 0)]

    def place(self, index: int) -> int:
        """Where a character of `text` stands in the data."""
        for escape in _ESCAPE.finditer(self._written):
            if escape.start() >= index:
                break
            index += len(escape[0]) - 1
        return len(self._written[:index].encode("utf-8", "surrogateescape"))


def after(data: bytes, at: int) -> bytes:
    lines = _LINES.match(data, at, at + _BYTES_AFTER)
    return lines[0] if lines else b""


def before(data: bytes, at: int) -> bytes:
    """From the start of the line or of a JSON string, or else from a place where no escape is cut."""
    start = max(0, at - _BYTES_BEFORE)
    for mark in (b"\n", b"\\n", b'":"', b'","'):
        if (found := data.rfind(mark, start, at)) >= 0:
            start = found + len(mark)
    if start and start == at - _BYTES_BEFORE:
        start = min((edge for mark in (b" ", b"\\u") if (edge := data.find(mark, start, at)) >= 0), default=start)
    return data[start:at]


def _unescaped(escape: re.Match[str]) -> str:
    if escape[2]:
        return chr(int(escape[2], 16))
    return chr(_DEEP_QUOTES + min(len(escape[1]), 0xFF)) if escape[3] == '"' else _ESCAPED[escape[3]]
