"""Whether a sentence leans on words outside it."""

import re
from functools import lru_cache

from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

# Words that point at something in an earlier sentence.
_POINTS_BACK = Phrases(
    """^it, ^its, ^they, ^theyre, ^them, ^he, ^she, ^thats, ^that, ^those, ^these, ^this is, ^this should, ^this will,
    ^this way, ^this one, ^this needs, ^this must, ^this was, ^this can, ^this means, ^this has, ^this would, ^same,
    ^otherwise, ^because, ^since, ^instead, ^which, ^or, ^if so, ^if not, ^assuming so, ^both, ^either, ^there it,
    ^would be, ^should be, ^the fix, ^the change, do that, do this, do it, doing that, doing this, like that, like this,
    that one, this one, the same way, the other one, the other branch, the right ones, the former, the latter,
    these changes, both steps, the above, as above, above plan, plan above, the below, from before, like before,
    as before, ^これ, ^それ, ^その, ^この, 上記, ^它, ^这样, ^這樣, ^这个, ^這個, ^那个, ^那個, ^因为, ^因為, ^所以,
    ^for example, 此行為, 此行为, 上述"""
)
# Words that point at a numbered thing in the agent's message.
POINTS_AT_LIST = re.compile(
    r"\b(?:option|approach|issue|item|point|number|suggestion) #?(?:\d\d?|[b-e])\b|(?<!\w)#\d\b|^\(?\d\d?[.): ]"
    r"|\bthe (?:first|second|third|last) (?:one|option|approach)"
)
# Words that point at the work in hand, which a later reader has never seen.
POINTS_AT_WORK = re.compile(
    r"\b(?:this|that|the current|the next) (?:pr|branch|phase|step|task|plan|change|fix|commit|issue|info)\b"
    r"|\b(?:this|that) (?:variable|function|method|line|test|error|bug)\b"
    r"|\b(?:phase|step|task) ?#?\d|\b(?:were|we are|youre|you are) (?:done|good|ready|at)\b"
)
_EMPHASIS = frozenset(terms("always never stop avoid"))
# "This" by itself stands for a whole clause, so a noun before it is not enough.
_BARE_POINTER = re.compile(r"\b(?:this|these|those|(?:for|about|with|of) that)(?= *(?:$|[,.?!]|(?:be|into|should)\b))")
_CLAUSE_ENDED = re.compile(r"\w{3}.{20}(?:[,;:.]| -| but| and| so| because) ")
_OBJECT_PRONOUN = re.compile(
    r"\b(?:it|them|they|(?:this|that|these|those)(?= *(?:$|[,.?!]|(?:as|in|to|for|with|is|and|too)\b)))\b"
)
# "It" that stands for nothing.
_EMPTY_IT = Phrases(
    """it would be, itd be, it is better, its better, it is important, its important, its fine to, it is fine to,
    its ok to, it is ok to, it makes sense, it seems, it looks like, it turns out, it is time, its time,
    it might be better, make it a habit, このプロジェクト, このリポジトリ, 这个项目, 這個專案"""
)
# After a verb or a noun, "that" mostly opens a clause, so it counts only after these.
_DEMONSTRATIVE = re.compile(
    r"(?:\b(?:this|these|those)|(?:^|\b(?:in|on|for|of|to|with|when|from|at) )that) (?P<noun>\w{1,30}(?: \w{1,30})?)"
)
# "This" before one of these is the project itself, or the present.
_ALWAYS_HERE = frozenset(
    terms("""project repo repository codebase app application framework library package extension plugin tool site
    website service product game module monorepo team company machine computer point week month year days""")
)
_A_CLAUSE = 6  # terms; after so many, what is pointed at is mostly in the sentence itself
# A thing that a project has many of.
ONE_OF_MANY = re.compile(
    r"\bthe (?:\w{1,12} )?(?:fix|change|buttons?|cards?|items?|text|size|default|script|file|option|header)\b"
)
# A pronoun, or a word that goes on from the sentence before.
_MAY_LEAN = re.compile(
    r"\b(?:it|its|them|here|as well|too)\b|^(?:so|also|additionally|however|but|and|then|plus|specifically)\b"
)


@lru_cache(maxsize=256)  # asked again for each sentence that follows
def dangles(text: str) -> bool:
    """A reader who sees nothing else cannot tell what it is about."""
    plain = _EMPTY_IT.sub("_", folded(text))
    if _POINTS_BACK.search(plain) or POINTS_AT_LIST.search(plain):
        return True
    # A pronoun needs something before it, in the same sentence, that it could stand for.
    if (pointer := _BARE_POINTER.search(plain)) and not _CLAUSE_ENDED.search(plain, 0, pointer.start()):
        return True
    if any(_points_out(found, plain) for found in _DEMONSTRATIVE.finditer(plain)):
        return True
    pronoun = _OBJECT_PRONOUN.search(plain)
    return len(set(terms(plain[: pronoun.start()])) - _EMPHASIS) < 2 if pronoun else not terms(plain)


def may_lean(text: str) -> bool:
    """It can be read alone, but the sentence before it may narrow what it is about."""
    plain = _EMPTY_IT.sub("_", folded(text))
    return bool(_MAY_LEAN.search(plain) or ONE_OF_MANY.search(plain))


def _points_out(found: re.Match[str], plain: str) -> bool:
    noun, before = set(terms(found["noun"])), terms(plain[: found.start()])
    return not noun & (_ALWAYS_HERE | set(before)) and len(before) < _A_CLAUSE
