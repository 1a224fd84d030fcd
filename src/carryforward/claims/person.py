"""What people say of themselves: work, home, food, health, and how they like to be answered."""

import re
from collections.abc import Iterator

from carryforward.claims import tools, wording
from carryforward.claims.claim import Claim, Scope
from carryforward.claims.life_words import ANSWER_STYLES, EVERYDAY_WORDS, PLACES
from carryforward.claims.traits import Trait, patterns
from carryforward.kinds import Kind
from carryforward.text import sentences
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases

# Most sentences have none of these, and need not be tried against every trait.
_ABOUT_ME = Phrases("""
    i, im, ive, ill, id, me, my, we, were, weve, our, new, now, these days, home, answer*, repl*, respon*, start*,
    join*, moved, moving, left, diagnosed, got, being, laid off, first, last day, no""")
# The sentence is about a made-up self.
_MADE_UP = Phrases(
    "story, fiction*, character, persona, for example, an example, if i was, if i were, as if, sample, placeholder"
)
SHORT_SENTENCE = 18  # words
_DENIAL = lazy(r"\b(?:not|no longer|never|don't|dont|no more|stop(?:ped)?|less|without|quit|too|hate|skip)\b")
_CLAUSE = lazy(r"[,;:—]| - | but | and (?=i\b)")
_ANSWERS = lazy(
    r"\b(?:(?:keep (?:it|things)|explain(?: things| everything)?)(?: \w+){1,3} (?:from now on|going forward|in future)"
    r"|(?:from now on|going forward|in future|always),? (?:please )?"
    r"(?:keep (?:it|things)|explain (?:things|everything))"
    r"|(?:more (?:depth|detail)|shorter|briefer|longer|more concise)(?:,? please)? "
    r"(?:from now on|going forward|in future)"
    r"|(?:like|prefer|love) it when you (?:explain|are|keep)"
    r"|answers|replies|responses|explanations|(?:always|never) (?:answer|reply|respond)"
    r"|(?:always be|stop being|don't be|you're being|^be(?= more| less|.*\bfrom now on)) (?:more |less |so |too )?"
    r"(?:brief|concise|terse|verbose|wordy)(?! in| with| about| when))\b"
)
# "Responses" are also what a server sends.
_SOFTWARE = lazy(
    r"\b(?:api|http|json|server|endpoint|error|llm|model|bot|prompt|users?|should return"
    r"|this repo\w*|document)\b"
)
_TASTE = lazy(
    r"\b(?:i (?:\w+ )?(?:like|prefer|want|need|love|hate|appreciate|enjoy|value)|i'd|keep|give me|your|always"
    r"|explain|you|never|make|be|being|please|no more)\b"
)
# Some patterns name no subject. Then it is whoever was named last.
_SOMEBODY_ELSE = lazy(
    r"(?:\b(?:he|she|they|his|her|their)\b|\bmy (?!new|current|phone|mobile|first|last)[a-z]+ "
    r"|^(?-i:(?!(?:My|Our|The|Just|Finally|Also|Actually|Today|So|And|But|Now|Yesterday|Still)\b)"
    r"[A-Z][a-z]+ (?:has |is |just |finally |also )*$))"
    r"(?:(?!\bi\b).)*$",
    re.IGNORECASE,
)
_MYSELF = lazy(r"\b(?:i|im|me|my|we|our)\b", re.IGNORECASE)
# After "I", these give a wish or a view, which is about whatever follows.
_STANCES = """want|wanted|need|think|thought|feel|guess|believe|prefer|like|mean|meant|said|told|see|saw|agree|expect
    |know|mind|care|understand|suggest|sure|would|will|can|could|should|was|did|had|get|also|just|still|really|already|actually|dont"""
_ONESELF = lazy(
    rf"""(?:^|[.,;:]\ |\b(?:that|and|but|btw|fyi)\ )(?:
    i(?:'m|\ am|'ve\ got|\ got|\ quit|\ stopped|\ started)[ ]
    (?!(?:not\ )?(?:{_STANCES}|going\ to|thinking|seeing|getting)\b)
    | i\ (?:(?:don't|never|no\ longer|usually|also)\ )?+(?!(?:{_STANCES})\b|\w+ed\b)[a-z]+\b(?!')
    | my\ (?:[\w'-]+\ ){{1,3}}(?:is|are)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_THE_WORK = lazy(r"\b(?:we|our|us|you|your)\b|`|\w_\w|\w\.[a-z]{2,4}\b", re.IGNORECASE)
_I = lazy(r"\b(?:i|im|me|my)\b", re.IGNORECASE)
_MORE = lazy(r",? (?:and|or) |, ")


def find(text: str) -> list[Claim]:
    if wording.says(_MADE_UP, text):
        return []
    found: dict[tuple[str | None, str], Claim] = {}
    for claim in (*_answer_styles(text), *_traits(text)):
        found.setdefault((claim.key, claim.value if claim.many or claim.negated else ""), claim)
    # "I left A and joined B" is one claim, for B.
    held = {claim.key: claim.value for claim in found.values() if not claim.negated and not claim.many}
    return [claim for claim in found.values() if not (claim.negated and held.get(claim.key) not in (None, claim.value))]


def tells_of_oneself(text: str) -> bool:
    """Whether the speaker is its subject, whatever it says of them. It is then kept from a team, key or no key."""
    short = (wording.plain(one.text) for one in sentences.split(text) if len(one.text.split()) <= SHORT_SENTENCE)
    return any(_ONESELF.search(one) and not _OF_THE_WORK.search(one) for one in short)


def may_be_of_oneself(text: str) -> bool:
    """A short sentence in the first person singular that names nothing of the project."""
    plain = wording.plain(text)
    return len(plain.split()) <= SHORT_SENTENCE and bool(_I.search(plain)) and not _OF_THE_WORK.search(plain)


def everyday_words(key: str) -> tuple[str, ...]:
    """What somebody would say who needs this key and does not know its value."""
    return tuple(EVERYDAY_WORDS.get(key.removeprefix("user.").removeprefix("not_"), "").split())


def _traits(text: str) -> Iterator[Claim]:
    for trait, pattern in patterns(text) if wording.says(_ABOUT_ME, text) else ():
        if found := pattern.search(text):
            yield from _claims(trait, found, text)


def _claims(trait: Trait, found: re.Match[str], text: str) -> Iterator[Claim]:
    if _SOMEBODY_ELSE.search(text[: found.start()]) and not _MYSELF.search(found[0]):
        return
    value = found["value"].strip(" .,")
    if trait.place is not None:
        is_place = value.lower() in PLACES
        if is_place != trait.place or (not is_place and tools.named_in(value)):
            return
    groups = found.groupdict()
    negated = trait.negated or bool(groups.get("no"))
    attribute = trait.attribute.format(wording.slug(groups.get("what") or ""))
    blanks = {"what": groups.get("what"), "no": "not " * negated, "do_not": "do not " * negated}
    for member in _MORE.split(value) if trait.many else [value]:
        yield Claim(
            text=trait.says.format(member, **blanks),
            kind=Kind.FACT,
            key=f"user.{attribute}",
            value=member.lower().removesuffix("s") if attribute == "intolerances" else member.lower(),
            many=trait.many,
            negated=negated,
            standing=trait.standing,
            scope=Scope.USER,
        )


def _answer_styles(text: str) -> Iterator[Claim]:
    lower = wording.core(text).lower()
    if not _ANSWERS.search(lower) or _SOFTWARE.search(lower) or not _TASTE.search(lower):
        return
    for attribute, poles in ANSWER_STYLES.items():
        for clause in _CLAUSE.split(lower):
            named = [value for value, words in poles.items() if wording.says(words, clause)]
            if len(named) == 2 and (cut := re.search(r"\b(?:not|instead of|rather than|over|to)\b", clause[10:])):
                clause = clause[: cut.start() + 10]
                named = [value for value, words in poles.items() if wording.says(words, clause)]
            if len(named) == 1:
                value = next(other for other in poles if other != named[0]) if _DENIAL.search(clause) else named[0]
                yield Claim(
                    text=f"I want answers {value}.",
                    kind=Kind.CONSTRAINT,
                    key=f"user.{attribute}",
                    value=value,
                    standing=True,
                    scope=Scope.USER,
                )
                break
