"""How a sentence is put: as a change, a guess, a question, somebody else's word, or a passing remark."""

import re
from functools import lru_cache

from carryforward.text.phrases import Phrases, folded

# Something was otherwise before.
CHANGE = Phrases("""
    no longer, any more, anymore, from now on, from here on, from today, going forward, moving forward, instead,
    rather than, switch*, moved, moving to, migrat*, replac*, chang*, swap*, ditch*, dropped, dropping, these days,
    nowadays, now, actually, correction, after all, scratch that, on second thought*, revert*, go back, back to,
    i meant, ported, rewrote, rewritten, gone over,
    upgrad*, downgrad*, bump*, rais*, lower*, increas*, reduc*, renam*, update*, new""")
# It has not been decided. "I think" and "I suppose" only soften what has been.
_HEDGE = Phrases("""
    maybe, might, perhaps, possibly, probably, not sure, unsure, thinking about, thinking of, considering, tempted,
    contemplating,
    wondering, i wonder, what if, we could, i could, i may, we may, hoping to, hope to, some day, someday, one day,
    eventually, at some point, toying with, leaning, ^if we, ^if i, i wish
    """)
# Somebody else said so.
_HEARSAY = Phrases("""
    apparently, allegedly, supposedly, reportedly, i heard, ive heard, i hear, rumour*, rumor*, according to, told me,
    tells me, word is, i read that, i read somewhere, says, reckons, thinks, claims that, mentioned that, mentioned we,
    he said, she said, they said, someone said, somebody said, colleague said, coworker said, friend said,
    boss said, manager said, suggested, suggests, recommends, wants us to, used to say""")
# The person passes on a finding about themselves, and stands behind it.
_OF_MYSELF = Phrases("says i have, says im, told me i have, told me im, said i have, said im, apparently im")
# It was so once.
_PAST = Phrases(
    "i used to, we used to, it used to, back then, back in, years ago, at my last, at my old, at my previous"
)
# It is meant for the task at hand.
_ONE_OFF = Phrases("""
    this time, this once, for this task, for this one, for this pr, in this pr, in this session, in this case,
    just here, trying to, can you check, can you see, pretend, imagine, ^suppose, hypothetical*, role-play""")
# It may hold beside what usually does.
FOR_NOW = Phrases("for now, for the moment, for the time being, temporarily, right now, sometimes, occasionally")
# It is meant beyond the task at hand.
ALWAYS = Phrases("always, never, only, every, all, by default, convention*, standard*, policy, rule, everywhere")
REASON = Phrases("""
    because, since, due to, too slow, too heavy, too much, too many, too complex, too expensive, flaky, unreliable,
    kept, keeps, broke, breaks, broken, doesnt support, didnt work, doesnt work, cant handle, couldnt, overkill,
    unmaintained, deprecated, a pain, painful, nightmare, slow""")
_QUESTION = re.compile(r"\?[\s\"')*]{0,4}$")
_UNMARKED_QUESTION = re.compile(r"(?:why|how(?: \w+)?|what) (?:did|do|does|is|are|would|will|should) (?:you|we|it|i)\b")
# Before "you", these make a request, a wish or a condition of what follows.
_ASKS = r"(?:can|could|would|will|id|rather|prefer|sure|ensure|that|if|unless|when|whenever|time|once|before|after) "
# It tells what the agent did, which is not what the person wants.
_REPROACH = re.compile(
    rf"^(?:(?!{_ASKS})\w+\W+){{0,2}}?you(?:ve)?(?: (?:just|still|again))? "
    r"(?:(?!need)\w+ed|ran|did|put|wrote|went|keep)\b"
)
# A question in form only.
_POLITE = re.compile(r"\b(?:(?:can|could|would|will) you|can we please)\b|, (?:remember|ok|okay)\?", re.IGNORECASE)
# Words that open a sentence and say nothing.
_OPENER = re.compile(
    r"(?:(?:and|also|but|so|oh|ok|okay|now|actually|anyway|please|pls|right|well|hey|yes|yeah"
    r"|no(?=[,.!:;—–]| -| no\b| use\b| we\b| i\b)"
    r"|great|lastly|finally"
    r"|btw|by the way|fyi|heads up|one more thing|additionally|just|then)\b[\s,:;.!—–-]{0,5}){0,6}",
    re.IGNORECASE,
)
_REPORTING = re.compile(r"(?:[\w']+ ){1,3}(?:says|said|thinks|reckons|told me|tells me)(?: that)? (?=(?:we|the|our) )")


def plain(text: str) -> str:
    """With straight quotes and without bold marks, so that patterns need one spelling."""
    return text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"').replace("**", "")


@lru_cache(maxsize=16)  # every rule asks
def core(text: str) -> str:
    """Without the words that only lead in."""
    opener = _OPENER.match(text)
    return text[opener.end() :] if opener else text


def says(words: Phrases, text: str) -> bool:
    return bool(words.search(folded(text)))


def is_hedged(text: str) -> bool:
    return says(_HEDGE, core(text))


def is_hearsay(text: str) -> bool:
    return says(_HEARSAY, text) and not says(_OF_MYSELF, text)


def is_one_off(text: str) -> bool:
    return says(_ONE_OFF, text)


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(text) or _UNMARKED_QUESTION.match(folded(core(text)))) and not _POLITE.search(text)


def is_reproach(text: str) -> bool:
    return bool(_REPROACH.match(folded(core(text))))


def present(text: str) -> str:
    """What the sentence says of today: of "I used to A, but now B", only B."""
    if not says(_PAST, text):
        return text
    turn = re.search(r"\b(?:but|now|these days|nowadays)\b", text[1:], re.IGNORECASE)
    return text[turn.start() + 1 :] if turn else ""


def reported(text: str) -> str:
    """Of "Kim says we use X", what Kim says."""
    found = _REPORTING.match(text)
    return text[found.end() :] if found else text


def slug(words: str) -> str:
    """Words as one half of a key."""
    return "_".join(re.findall(r"[^\W_]+", folded(words)))
