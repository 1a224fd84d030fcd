"""The literal words of which a text must have one for a pattern to match it.

Words and texts are compared in one spelling: lower case, with a space for all that is not an ASCII letter or digit.
So a word can ask for a boundary by having a space at its end.
"""

import re
from collections.abc import Iterable
from typing import Any

# No public module parses a pattern. Without this one, every pattern is simply run.
_PARSER: Any = getattr(re, "_parser", None)
# Marks within a word: the start of the text, a word boundary, no letter before, and no letter after.
START, BOUNDARY, OPENS, CLOSES = "\x01\x02\x03\x04"
_NO_MARKS = dict.fromkeys(range(1, 5))
_SPACED = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))
# Patterns that ignore case take these for an "i", and `casefold` does not.
_TURKISH_I = re.compile("[İı]")
_MOST_SPELLINGS = 40
_LEAST_RARITY = 2  # anything commoner is in every text
_RARE_ENOUGH = 9

Parsed = Iterable[tuple[Any, Any]]


def spelled(text: str) -> bytes | None:
    """None where the text has no sure spelling."""
    if text.isascii():
        return b"^ %b " % text.encode().translate(_SPACED)
    if _TURKISH_I.search(text):
        return None
    whole = text.casefold().encode("utf-8", "replace")
    return b"^ %b %b" % (whole.translate(_SPACED), whole)


def word(literal: str) -> bytes:
    """In the spelling of texts. One that is not ASCII stays as it is, and is found in the text's second half."""
    bare = literal.translate(_NO_MARKS)
    if not bare.isascii() or not bare:
        return bare.casefold().encode("utf-8", "replace")
    first, last = literal[0], literal[-1]
    before = b"^ " if first == START else b" " * (first == OPENS or (first == BOUNDARY and bare[0].isalnum()))
    after = b" " * (last == CLOSES or (last == BOUNDARY and bare[-1].isalnum()))
    return before + bare.encode().translate(_SPACED) + after


def needed(source: str, flags: int) -> set[bytes]:
    """Empty where that cannot be told."""
    if _PARSER is None:
        return set()
    parsed = _PARSER.parse(source, flags)
    return set() if parsed.state.flags & (re.MULTILINE | re.ASCII) else _needed(parsed, {""})


def _needed(parsed: Parsed, run: set[str]) -> set[bytes]:
    """`run` has the spellings of what stands right before."""
    choices: list[set[bytes]] = []
    for operation, operand in parsed:
        spellings = _spellings(operation.name, operand)
        if spellings is not None and (len(run) == 1 or len(run) * len(spellings) <= _MOST_SPELLINGS):
            run = {start + end for start in run for end in spellings}
            continue
        choices.append(set(map(word, run)))
        lead = run if len(run) == 1 else {""}
        if operation.name == "BRANCH":
            branches = [_needed(branch, lead) for branch in operand[1]]
            choices.append(set().union(*branches) if all(branches) else set())
        elif operation.name == "SUBPATTERN" or (operation.name.endswith("_REPEAT") and operand[0]):
            choices.append(_needed(operand[-1], lead))
        run = spellings or {""}
    best = max([*choices, set(map(word, run))], key=_rarity)
    return best if _rarity(best)[0] >= _LEAST_RARITY else set()


def _spellings(name: str, operand: Any) -> set[str] | None:
    """All that one piece of a pattern can match, where that can be listed."""
    if name == "LITERAL":
        return {chr(operand)} if operand > ord(CLOSES) else None
    if name == "AT":
        return {{"AT_BEGINNING": START, "AT_BOUNDARY": BOUNDARY, "AT_END": CLOSES}.get(operand.name, "")}
    if name in ("ASSERT", "ASSERT_NOT"):
        forbids_letter = name == "ASSERT_NOT" and len(operand[1]) == 1 and _has_every_letter(*operand[1][0])
        return {(OPENS if operand[0] < 0 else CLOSES) if forbids_letter else ""}
    if name == "SUBPATTERN":
        return _joined(operand[-1])
    if name.endswith("_REPEAT") and operand[:2] == (0, 1):
        return None if (found := _joined(operand[-1])) is None else found | {""}
    if name in ("BRANCH", "IN"):
        spellings: set[str] = set()
        for branch in operand[1] if name == "BRANCH" else ([member] for member in operand):
            if (found := _joined(branch)) is None:
                return None
            spellings |= found
        return spellings
    return None


def _joined(parsed: Parsed) -> set[str] | None:
    run = {""}
    for operation, operand in parsed:
        spellings = _spellings(operation.name, operand)
        if spellings is None or (len(run) > 1 and len(run) * len(spellings) > _MOST_SPELLINGS):
            return None
        run = {start + end for start in run for end in spellings}
    return run


def _has_every_letter(operation: Any, members: Any) -> bool:
    """Whether it is a class with `\\w` in it."""
    if operation.name != "IN" or members[0][0].name == "NEGATE":
        return False
    return any(kind.name == "CATEGORY" and member.name == "CATEGORY_WORD" for kind, member in members)


def _rarity(words: set[bytes]) -> tuple[float, int]:
    """By its commonest word, in which a space counts half; then by how few they are."""
    least = min((len(one) - one.count(32) / 2 if one.strip() else 0 for one in words), default=0)
    return min(least, _RARE_ENOUGH), -len(words)
