"""A diff as rows, with the words that differ marked where one line takes another's place."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from carryforward.web.marks import Pieces

_KINDS = {"+": "added", "-": "removed"}
_FILE = re.compile(r"^(--- .*\n\+\+\+ .*\n)@@.*\n", re.MULTILINE)
_WORD = re.compile(r"\w+|\W")
_ALIKE = 0.4
_LONGEST = 2000  # characters; comparing is quadratic


def rows(diff: str) -> list[tuple[str, Pieces]]:
    found = [(kind, [(text, False)]) for kind, text in _lines(diff)]
    for at in range(len(found) - 1):
        (first, old), (second, new) = found[at : at + 2]
        if {first, second} == {*_KINDS.values()} and len(old) == len(new) == 1:
            old[:], new[:] = _compared(old[0][0], new[0][0])
    return found


def _lines(diff: str) -> Iterator[tuple[str, str]]:
    """The three lines that open a file's diff become its name."""
    for number, part in enumerate(_FILE.split(diff + "\n")):
        if number % 2:
            old, new = (line[4:] for line in part.split("\n")[:2])
            yield "file", old if old == new else " ".join(sorted((old, new), reverse=True))
            continue
        for line in part.split("\n")[:-1]:
            yield ("file", "…") if line.startswith("@@") else (_KINDS.get(line[:1], "same"), line[1:].removeprefix(" "))


def _compared(old: str, new: str) -> tuple[Pieces, Pieces]:
    one, two = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(str.isspace, one, two)
    if max(len(old), len(new)) > _LONGEST or matcher.ratio() < _ALIKE:
        return [(old, False)], [(new, False)]
    steps = matcher.get_opcodes()
    return (
        [("".join(one[start:end]), tag != "equal") for tag, start, end, _, _ in steps if end > start],
        [("".join(two[start:end]), tag != "equal") for tag, _, _, start, end in steps if end > start],
    )
