"""A named thing that is given up, where no family knows the name: "we no longer use Quillpad"."""

import re

from carryforward.claims import wording

# A product or an identifier shows by its capital, its quotes or its joints.
NAME = r"(?-i:[`'\"][^`'\"]{2,40}[`'\"]|[A-Z]\w{1,30}(?:[.-]\w{1,20})?(?: [A-Z]\w{1,30})?|[a-z]{2,20}[_-][\w-]{2,30})"
_OLD = rf"(?:the |our )?(?P<old>{NAME})"
# These give it up for good and for every purpose.
_OUTRIGHT = [
    re.compile(shape, re.IGNORECASE)
    for shape in (
        rf"\b(?:no longer us(?:e|ing)|stop(?:ped)? using|we(?:'ve| have)? (?:dropped|ditched|retired)) {_OLD}",
        rf"\b(?:don't|do not) use {_OLD} any ?more",
        rf"\b(?:mov|switch|migrat)(?:ed|ing) (?:away |over )?(?:from|off) {_OLD}(?: to |[.,]|$)",
        rf"\bwe(?:'ve| have)? (?:replaced|swapped) {_OLD} (?:with|for|by) ",
    )
]
_IN_PLACE = re.compile(rf"\b(?:instead of|rather than|in place of) (?:using )?{_OLD}", re.IGNORECASE)


# It lifts a rule, or gives a new amount.
_TURNED = re.compile(
    r"(?:it's|it is) (?:now (?:fine|ok|okay) to|(?:fine|ok|okay) to .{5,80} now\W*$)"
    r"|(?:you|we) (?:no longer (?:need|have) to|don't (?:need|have) to .{5,80} any ?more\W*$)"
    r"|[\w -]{5,60} (?:is|are) (?:now (?:allowed|fine|welcome)|(?:allowed|welcome) (?:now|again))\W*$"
    r"|our [\w -]{3,40} (?:is|are) .{1,40} (?:now|these days)\W*$",
    re.IGNORECASE,
)


def turns_round(text: str) -> bool:
    return bool(_TURNED.match(wording.core(text))) and not wording.is_question(text) and not wording.is_hedged(text)


def given_up(text: str) -> str:
    for pattern in _OUTRIGHT:
        if found := pattern.search(text):
            return _name(found, text)
    return ""


def passed_over(text: str) -> str:
    """What it is "instead of". That may be for one purpose only."""
    return _name(_IN_PLACE.search(text), text)


def _name(found: re.Match[str] | None, text: str) -> str:
    decided = found and not (wording.is_question(text) or wording.is_hedged(text) or wording.is_one_off(text))
    return found["old"].strip("`'\"") if found and decided else ""
