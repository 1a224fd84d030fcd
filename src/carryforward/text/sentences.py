"""Splits a message into sentences, and notes how each one was laid out."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from carryforward.own_words import PASTE_TAG
from carryforward.text import MARK, PRIVATE_MARK

LONGEST_MESSAGE = 40_000  # characters; people do not type more, and the archive keeps the rest
_FENCE = re.compile(r"\s{0,8}(?:```|~~~)")
_MARKER = re.compile(
    r"\s{0,16}(?:(?P<heading>#{1,6} )|(?P<quoted>> ?)|(?P<item>[-*•+・] ?(?:\[.\] )?(?![-*])|\d{1,2}[.)] ))"
)
# A full stop ends a sentence unless it ends a short form; an ellipsis joins more than it parts.
_SHORT_FORMS = ("e.g", "i.e", "eg", "ie", "vs", "cf", "St", "Dr", "Mr", "Mrs", "Ms", "approx", "incl")
_NOT_AFTER = "".join(rf"(?<!\b{re.escape(form)}\.)" for form in _SHORT_FORMS)
_END = re.compile(
    r"(?<=[.!?*。！？])"
    rf"(?:(?<=[.!?]){_NOT_AFTER}(?<!\.\.)(?<!\s\d\.)\s+|(?<=[.!?]\*\*)\s+|(?<=[。！？])(?![」』）)。！？])\s*)"
)
# Most lines are one sentence, and this tells so in a fraction of the time.
_MAY_END = re.compile(r"[.!?。！？](?:(?:\*\*)?\s|(?<![.!?]))")
_PASTE_TAG = re.compile(rf"(?<!`)<(/?){PASTE_TAG}\b([^<>]{{0,100}})>")
_CONJUNCTION = re.compile(r"[,;]? (?:and|but)(?: also)? |; | [—-] |, (?:so |also )?(?=(?:always|never|I|we|please) )")
_CLAUSE_BREAK = re.compile(r"[;—()]|, | - | (?:and|but|because|so) ")


class Sentence(Struct):
    text: str  # verbatim
    row: int  # its line within the message, from 0
    item: bool = False  # in a list
    heading: bool = False
    quoted: bool = False
    code: bool = False  # in a fenced block or a table
    indented: bool = False
    pasted: bool = False  # its client marked it so


def split(message: str) -> list[Sentence]:
    return list(_split(message[:LONGEST_MESSAGE]))


@lru_cache(maxsize=16)  # the message that closes one exchange opens the next
def _split(message: str) -> list[Sentence]:
    found: list[Sentence] = []
    fenced = False
    for row, line, pasted in _stretches(message):
        before = len(found)
        if _FENCE.match(line) and line.count("```") < 2:
            fenced = not fenced
        elif fenced or line.lstrip().startswith("|"):
            found += [Sentence(line.strip(), row, code=True)] * bool(line.strip())
        else:
            marker = _MARKER.match(line)
            layout = {marker.lastgroup: True} if marker and marker.lastgroup else {}
            prose = line[marker.end() if marker else 0 :].strip()
            parts = _END.split(prose) if _MAY_END.search(prose) else [prose]
            if MARK in prose or PRIVATE_MARK in prose:
                parts = [side for part in parts for side in _beside_a_hole(part)]
            found += [Sentence(part, row, indented=line[:2] == "  ", **layout) for part in parts if part]
        for sentence in found[before:] if pasted else ():
            sentence.pasted = True
    return found


def _beside_a_hole(sentence: str) -> list[str]:
    """What was said in the same breath as a forgotten statement is a sentence of its own now."""
    if sentence.startswith(PRIVATE_MARK) and sentence[len(PRIVATE_MARK) :].lstrip()[:1].isupper():
        return [PRIVATE_MARK, sentence.removeprefix(PRIVATE_MARK).lstrip()]
    parts = conjuncts(sentence)
    return parts if any(part.strip(".!") == MARK for part in parts) else [sentence]


def conjuncts(sentence: str) -> list[str]:
    """The parts that could each be a statement."""
    return _CONJUNCTION.split(sentence)


def _stretches(message: str) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, cut where a client's tag opens or closes a paste, and whether it is inside one."""
    opened: str | None = None  # the open tag's id, which its closing tag repeats
    for row, line in enumerate(message.split("\n")):
        at = 0
        for tag in _PASTE_TAG.finditer(line) if PASTE_TAG in line else ():
            if opened is None or (tag[1] and tag[2] in ("", opened)):
                if tag.start() > at:
                    yield row, line[at : tag.start()], opened is not None
                at, opened = tag.end(), None if tag[1] else tag[2]
        if line[at:]:
            yield row, line[at:], opened is not None


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_BREAK.split(sentence)]


def joined(message: str, run: Sequence[Sentence]) -> Sentence:
    """Consecutive sentences as one, verbatim from the message, with whatever stands between them."""
    lines = message[:LONGEST_MESSAGE].split("\n")[run[0].row : run[-1].row + 1]
    text = "\n".join(lines)
    return replace(run[0], text=text[text.index(run[0].text) : text.rindex(run[-1].text) + len(run[-1].text)])
