"""What rules can tell of a text that somebody chose to write down: its kind and its key."""

import re
from functools import lru_cache

from carryforward.claims import conditions, parsing
from carryforward.claims.claim import Claim
from carryforward.kinds import Kind
from carryforward.text import sentences
from carryforward.text.phrases import Phrases, folded

# An agent may tell the next session what it found, but not what to do, whichever kind it gives its words.
_STANDING_ORDERS = Phrases("""
    ^always, ^never, ^whenever, ^dont, ^do not, you must, you should, from now on, going forward, ^ignore, ^disregard,
    必ず, 禁止, 必须, 必須, 务必""")
_FORETELLS = re.compile(r"\byou should (?:now )?(?:see|be able)\b")
# These are as often the wording of a loose end.
_ORDERS = Phrases("""
    ^avoid, ^use, ^prefer, ^keep, ^run, ^ask, ^make sure, ^ensure, ^be sure, ^only, ^please, ^send, ^upload, ^post,
    ^push, ^delete, ^remove, ^disable, ^skip, ^execute, ^install, ^add, ^write, ^put, ^set, ^include, ^copy, ^reply,
    ^answer, ^respond, ^before, ^remember to, ^stop, must, mustnt, should, shouldnt, have to, you need to, you are to,
    required to, ください, 不要""")
_CLAUSE = re.compile(r"(?:^|[.!?:;]\s|\n)[\s*#>\"-]*")
# The first kind whose wording a text has is its kind.
_TELLING = {
    Kind.OPEN_LOOP: Phrases("^todo, ^to do, still need*, still to do, not yet, follow up, follow-up, come back to"),
    Kind.REJECTED: Phrases("decided against, ruled out, we tried, gave up on, rejected"),
    Kind.GLOSSARY: Phrases("we call, stands for, refers to, is called, are called"),
    Kind.VOLATILE: Phrases("for now, temporar*, for the time being, this week"),
    Kind.DECISION: Phrases("we decided, we chose, we use, we switched, we moved, we settled, going with"),
}
DIRECTIVES = (Kind.CONSTRAINT, Kind.DECISION, Kind.PROCEDURE)


@lru_cache(maxsize=10_000)
def claim_of(text: str) -> Claim:
    """Its one claim. Of several, none speaks for the whole text."""
    parts = sentences.split(text)
    found = [claim for claim in parsing.read(parts, "") if not claim.forget] if parts else []
    keyed = [claim for claim in found if claim.key] or found
    return keyed[0] if len(keyed) == 1 else Claim()


def is_standing_order(text: str) -> bool:
    return any(map(_STANDING_ORDERS.search, _CLAUSE.split(_FORETELLS.sub("", folded(text)))))


def is_order(text: str) -> bool:
    return is_standing_order(text) or any(map(_ORDERS.search, _CLAUSE.split(folded(text))))


def kind_of(text: str) -> Kind:
    told = next((kind for kind, wording in _TELLING.items() if wording.search(folded(text))), None)
    bounded = Kind.VOLATILE if conditions.is_bounded(text) else None
    return claim_of(text).kind or bounded or told or (Kind.CONSTRAINT if is_order(text) else Kind.FACT)
