"""The files, symbols and dependencies that a sentence takes to exist."""

import re
from functools import lru_cache

from carryforward.claims.claim import Expiry, On
from carryforward.text import likeness
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

_SHAPES = {
    On.FILE_GONE: r"(?<![\w/.:~@-])(?:\./|@)?(?P<name>\.?[\w-]{1,60}(?:/[\w.-]{1,60}){0,8}\.[A-Za-z]\w{0,7})(?![\w/(])",
    On.SYMBOL_GONE: r"(?<![\w/.-])(?P<name>[A-Za-z][a-z0-9]{1,30}(?:[A-Z][a-z0-9]{1,30}){1,8}|[A-Za-z]\w{0,40}_\w{1,40}"
    r"|[A-Za-z]\w{2,40}(?=\(\)))(?![\w/-]|\.\w)",
    # Many packages are named by a plain word, so it must be written or used as a name.
    On.DEPENDENCY_GONE: r"(?:`|\b(?i:us(?:e|es|ing)|with|via|through|on) (?:the )?|(?<=\w )(?=[A-Z]))"
    r"(?P<name>@?[A-Za-z][\w/-]{1,60}\w)(?!\w|\.\w)",
}
_PATTERNS = {on: re.compile(shape, re.ASCII) for on, shape in _SHAPES.items()}
_CLAUSE_END = re.compile(r"[,;:，、；。]\s*|\. | - |—")
# What follows is being left behind, so its going bears the sentence out.
_LEADS_AWAY = Phrases("instead of, rather than, remov*, delet*, drop*, replac*, renam*, from, rid of, ditch*, retir*")
# A ban on changing a thing is about a thing that is there.
_CHANGING = Phrases("edit*, touch*, modif*, chang*")
_AN_EXAMPLE = Phrases("^like, ^as in, ^as you did, such as, for example, ^see")
_LONGEST = 1000  # characters


@lru_cache(maxsize=20_000)
def relied_on(text: str, *, is_work: bool = False) -> tuple[Expiry, ...]:
    """With `is_work`, the text is something to do. That is over too when the thing to be removed has gone."""
    found: dict[str, Expiry] = {}
    for clause in _CLAUSE_END.split(text[:_LONGEST]):
        for on, pattern in _PATTERNS.items():
            for match in pattern.finditer(clause):
                name, before = match["name"], folded(clause[: match.start("name")])
                if terms(name) and (is_work or not (_is_unwanted(before, clause) or _AN_EXAMPLE.search(before))):
                    found.setdefault(name, Expiry(on, name))
    return tuple(found.values())


def _is_unwanted(before: str, clause: str) -> bool:
    # In some languages the negation comes last.
    is_denied = likeness.denies(before if clause.isascii() else clause)
    return bool(_LEADS_AWAY.search(before)) or (is_denied and not _CHANGING.search(before))
