"""What fills a role that no family knows: "the heading font is Lato", "we use rebase as the merge strategy".

"The" says that there is only one, so another value for the same role ends the first.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from carryforward.claims import wording
from carryforward.text.patterns import lazy
from carryforward.text.terms import STOP_WORDS, terms

_NOUN = r"(?P<role>[\w-]{2,30}(?: [\w-]{2,30}){1,3}?)"  # one word could be of many things
_ROLE = rf"(?:the|our) {_NOUN}(?: here| we use| (?:for|in|on) this (?:project|repo))?"
_THING = r"[^\s,;]{0,60}[^\s,;.!](?: [^\s,;]{0,30}[^\s,;.!])??"
_VALUE = rf"(?P<value>{_THING})"
_END = r"(?: now| nowadays| going forward| from (?:now on|today)| instead)?(?:[,;]| [-—(]| because | since |[.!]?$)"
# The role is the subject of its clause. In "the log of the nightly job is huge", the job is not.
_OPENS = r"(?:^|[,;:] |\b(?:that|so|and|now on|remember) )"
_CHANGES = r"(?:chang|switch|mov|updat)(?:e|ed|ing)?"
_CHOOSES = [
    lazy(shape + _END, re.IGNORECASE)
    for shape in (
        rf"\b(?:use|using|pick|picked|choose|chose|with) {_VALUE} (?:(?:instead of|rather than) {_THING} )?as {_ROLE}",
        rf"{_OPENS}{_VALUE} replaces {_THING} as {_ROLE}",
        rf"{_OPENS}{_ROLE} (?:has |was )?{_CHANGES}(?: from {_THING})? to {_VALUE}",
        rf"\b{_CHANGES} {_ROLE}(?: from {_THING})? to {_VALUE}",
        rf"{_OPENS}{_VALUE} is (?:now )?(?=our){_ROLE}",
        rf"^new {_NOUN}(?::| is) {_VALUE}",
    )
]
_IS = lazy(
    rf"{_OPENS}{_ROLE} (?:is|remains|stays|(?:will|has to|should|must) (?:always )?be)(?: now| still| always)? "
    rf"{_VALUE}{_END}",
    re.IGNORECASE,
)
# After "is", a plain word may be one quality of many: "shared", "read-only". A name or an amount is not.
_NAMED = lazy(r"[`'\"#]|\S*(?:[A-Z\d]|\w[_./]\w)")
_DENIES = lazy(r"\b(?:not|never|don't|dont|stop|no longer|avoid)\b(?! forget)", re.IGNORECASE)
_NOW = lazy(r"\b(?:now|nowadays|going forward|from today|instead)\b", re.IGNORECASE)
_WHAT_IF = lazy(r"\b(?:if|when|unless|whenever|suppose)\b", re.IGNORECASE)
_LONGEST = 1000


class Filled(NamedTuple):
    role: tuple[str, ...]
    value: str
    is_chosen: bool  # the sentence makes it the value, where "is" may only describe


@lru_cache(maxsize=4096)  # a sentence is compared with many
def filled(text: str) -> Filled | None:
    text = wording.core(wording.plain(text[:_LONGEST]))
    chosen = next(filter(None, (pattern.search(text) for pattern in _CHOOSES)), None)
    found = chosen or _IS.search(text)
    if not found or not (chosen or _NAMED.match(found["value"])):
        return None
    doubtful = (wording.is_question, wording.is_hedged, wording.is_hearsay, wording.is_one_off, wording.is_reproach)
    if any(test(text) for test in doubtful) or _WHAT_IF.search(text) or wording.present(text) != text:
        return None
    role, value = found["role"].lower().split(), found["value"].strip("`'\"").lower()
    if not value or STOP_WORDS.intersection((*role, *value.split())) or _DENIES.search(text[: found.start("value")]):
        return None
    return Filled(tuple(terms(" ".join(role))), value, bool(chosen))


def sets_one(text: str) -> bool:
    """It chooses or changes what fills a role, and so may end an earlier entry."""
    found = filled(text)
    return found is not None and (found.is_chosen or bool(_NOW.search(text)))


def clash(first: str, second: str) -> bool:
    """They give one role different values. An amount is no rival of a name: an image can be Alpine and be 200 MB."""
    one, two = filled(first), filled(second)
    if not (one and two) or one.role != two.role:
        return False
    is_same = one.value in two.value.split() or two.value in (one.value, *one.value.split())
    is_alike = one.value[0].isdigit() == two.value[0].isdigit()
    return not is_same and (is_alike or (one.is_chosen and two.is_chosen))
