"""Tells a request for one piece of work, or a report of one fault, from something to go by.

In a brief such a line reads as an order, and the next session might carry it out again.
"""

import re

from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.text.phrases import Phrases, folded

GIT_CHORE = re.compile(
    r"\b(?:create|open|make|fix|merge|push|commit|pull|rebase|close|ame?mend)\b.{0,25}"
    r"\b(?:pr|branch|commit|push|conflicts?|main|master|parent)\b"
)
_ASKS = Phrases(
    """^do all, ^do the, ^perform, ^let us, lets have a look, lets look, lets see, id like your help, id like to do,
    im wondering, i wonder, want to test, could this be, ^your task*, ^your job"""
)
_NUMBERED_WORK = re.compile(r"\b(?:pr|issue|ticket) ?#?\d|/(?:pull|issues|runs)/\d")
# With any of these, a request also says how things are to be done.
_SETS_A_WAY = frozenset(
    {"always", "onward", "prefer", "principle", "write_down", "reminder", "forbid", "should", "ensure"}
    | {"contrast", "unwanted", "decide", "changed", "defer", "define"}
)
_MUST = Phrases("must, have to, has to, needs to be, not allowed, 必須, べき, 禁止, 必须, 一定要")
_ROUTINE = Phrases("before, after, when, then, as you go")
_OF_ONE_SYMBOL = re.compile(r"`?(?:[a-z][a-z\d]*[_A-Z]\w+(?:\(\))?|\w+\(\))`? should(?:n['’]?t)? (?!always|never|only)")


def is_of_one_symbol(text: str) -> bool:
    """It says what one function or field should do. Once the agent has made it so, the code says it."""
    return bool(_OF_ONE_SYMBOL.match(text))


def is_errand(text: str) -> bool:
    families, plain = FAMILIES.find(text), folded(text)
    if families & _SETS_A_WAY or _MUST.search(plain):
        return False
    if _ASKS.search(plain) or _NUMBERED_WORK.search(plain):
        return True
    if "errand" in families or GIT_CHORE.search(plain):
        return not _ROUTINE.search(plain) or "pointing" in families
    return "symptom" in families and not families & {"reason", "want", "use", "suggest", "limit", "only"}
