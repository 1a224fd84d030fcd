"""Cuts a passage into the parts that a note can quote alone: a sentence, a row of a list, or a few short ones."""

import re

from carryforward.episodes.episode import Passage, Source
from carryforward.text import one_line

# Layout that means nothing once a passage is on one line.
_MARKUP = re.compile(r"^[ \t]{0,8}(?:#{1,6} |[-=|: ]{3,200}$)", re.MULTILINE)
_BOLD = re.compile(r"\*\*([^*\n]{1,200})\*\*")
_BREAK = re.compile(r"(?<=[^\d\s][.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[A-Z`\"'(])|(?<=[。！？])|\n")
_BULLET = re.compile(r"(?:[-*•>]|\d\d?[.)]) ")
_WHOLE_TURN = 320  # characters: a person's short turn makes sense only whole
_SHORTEST = 50  # bytes


def plain(text: str) -> str:
    return one_line(_unmarked(text))


def pieces(passage: Passage, text: str) -> list[str]:
    """`text` is what may be quoted of the passage."""
    if passage.code or (passage.voice is Source.PERSON and passage.parts == 1 and len(text) <= _WHOLE_TURN):
        return [plain(text)]
    found: list[str] = []
    for part in filter(None, map(one_line, _BREAK.split(_unmarked(text)))):
        if found and len(found[-1].encode()) < _SHORTEST:
            found[-1] += f" {part}"
        else:
            found.append(part)
    if len(found) > 1 and len(found[-1].encode()) < _SHORTEST // 2:
        found[-2:] = [" ".join(found[-2:])]
    return found


def unbulleted(quote: str) -> str:
    return quote[bullet.end() :] if (bullet := _BULLET.match(quote)) else quote


def _unmarked(text: str) -> str:
    return _BOLD.sub(r"\1", _MARKUP.sub("", text))
