"""Reads the shape of what the person said: markers, keys, standing conditions and passing ones."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from carryforward.claims import (
    changes,
    conditions,
    markers,
    naming,
    person,
    procedures,
    roles,
    sequels,
    settings,
    tools,
    wording,
)
from carryforward.claims.claim import Claim, Scope
from carryforward.claims.markers import Binds
from carryforward.kinds import Kind
from carryforward.text.phrases import Phrases
from carryforward.text.sentences import Sentence

# Nobody states one fact at greater length, and the patterns are quadratic at worst.
LONGEST_SENTENCE = 500
# What the person is busy with, or wants recalled.
_PASSING = Phrases("""
    ^debugging a, ^debugging the, ^im debugging, ^working on a, ^im busy, ^currently working on, ^today im,
    ^run my, ^do my, ^remind me what, ^can you remind me, ^what did i say, ^do you remember""")
# With an end that can be checked, these make a rule or a state that holds until then.
_IN_FORCE = Phrases("""
    ^dont, ^do not, ^never, ^no, ^avoid, ^use, ^only, ^hold off, ^skip, ^keep, ^leave, ^until, frozen, freeze, is down,
    is broken, is off, off limits, read-only, im away, im off, im on leave, im on holiday, im on vacation""")
# An order without a subject or an end. "Always fails", "never worked" and "never mind" are no orders.
_RULE = re.compile(
    r"(?:(?:you|we) (?:must|should) )?(?:always|never),? (?:ever )?"
    r"(?!mind|seen|been|had|got|heard|thought|the|an?\b|\w+(?:[^e]ed|[^su]s|ing)\b)[a-z]+ \S",
    re.IGNORECASE,
)
_JUST_NOW = Phrases("right now, for now, at the moment, for the time being")
_PRONOUN = re.compile(r"\b(?:them|their|those|these|it|they|the names?|each name|prefix|suffix)\b", re.IGNORECASE)
_ASIDE = re.compile(r"[;—]| - |(?:,? (?:and|but)|,) (?=(?:also|I|btw|by the way|oh|fyi|unrelated)\b)")
# With an aside after it, any such opening is what the person is busy with.
_BUSY = re.compile(
    r"(?:(?:i'm|i am|we're)(?: just| currently| still)? )?(?:stuck on|(?!going|being)[a-z]{3,}ing) ", re.I
)


def read(sentences: Sequence[Sentence], before: str) -> list[Claim]:
    """The claims in the typed sentences of one turn. `before` is the agent's message that the turn answers."""
    texts = [wording.plain(sentence.text) if len(sentence.text) <= LONGEST_SENTENCE else "" for sentence in sentences]
    marked = _marked(sentences, texts)
    claims: list[Claim] = []
    answered, number = wording.plain(before[-LONGEST_SENTENCE:]), 0
    while number < len(texts):
        if texts[number] and (procedure := procedures.starting_at(sentences, number)):
            found = [replace(procedure, marked=any(procedure.first <= at <= procedure.last for at in marked))]
        else:
            context = " ".join(texts[max(0, number - 2) : number]) or answered
            found = _in_sentence(texts[number], context, marked=number in marked)
            found = [_with_reason(replace(claim, first=number, last=number), texts) for claim in found]
        last = max([number, *(claim.last for claim in found)])
        if sequels.cancels("".join(texts[last + 1 : last + 2])) and not any(claim.forget for claim in found):
            found = [Claim(first=number, last=last, passing=True)]
        claims += found
        number = last + 1
    return claims


@lru_cache(maxsize=20_000)
def of_text(text: str) -> Claim | None:
    """The one keyed claim of a text that did not come from the person's turn, if it has exactly one."""
    found = _keyed(wording.plain(text), "") if len(text) <= LONGEST_SENTENCE else []
    return found[0] if len(found) == 1 else None


def _marked(sentences: Sequence[Sentence], texts: list[str]) -> set[int]:
    """The sentences that a marker is about."""
    marked: set[int] = set()
    for number, text in enumerate(texts):
        binds = markers.binding(text)
        if binds is Binds.HERE:
            marked.add(number)
        elif binds is Binds.BACK and number:
            # Back to the last fact of this line: "I'm vegan. Have been for years. Remember that."
            line = [at for at in range(max(0, number - 2), number) if sentences[at].row == sentences[number - 1].row]
            marked.add(max((at for at in line if _keyed(texts[at], "")), default=number - 1))
        elif binds:
            marked.add(number + 1)
            for later in range(number + 1, len(texts)):
                if not sentences[later].item:
                    break
                marked.add(later)
    return marked


def _in_sentence(text: str, context: str, *, marked: bool) -> list[Claim]:
    if request := markers.to_forget(text):
        return [request]
    claims = _keyed(text, context)
    if wording.says(_IN_FORCE, wording.core(text)) and conditions.is_bounded(text) and not wording.is_question(text):
        claims = [Claim(kind=Kind.VOLATILE, standing=True)]
    if wording.says(_PASSING, wording.core(text)) or ((claims or marked) and _opens_busy(text)):
        if not claims and not marked:
            return [Claim(passing=True)]
        # The activity and the fact share a sentence. Only the fact is kept.
        rest = _ASIDE.split(wording.core(text), maxsplit=1)[1:]
        claims = [
            replace(claim, text=claim.text or wording.core("".join(rest).strip())) for claim in claims or [Claim()]
        ]
    if not claims and not wording.is_reproach(text) and (old := changes.given_up(text)):
        # Kept however plainly it is put, since it may end an earlier entry.
        claims = [Claim(replaces=(old,), hearsay=wording.is_hearsay(text))]
    if not claims and changes.turns_round(text):
        claims = [Claim(hearsay=wording.is_hearsay(text))]
    if not claims and _is_rule(text):
        claims = [Claim(kind=Kind.CONSTRAINT, standing=True)]
    everywhere = markers.is_everywhere(text) and not wording.is_question(text)
    if not claims and (marked or everywhere or markers.binding(text)):
        # A marker that is about another sentence says nothing itself.
        passing, clause = not (marked or everywhere), markers.marked_clause(text) if marked else ""
        claims = [Claim(text=clause, passing=passing, hearsay=wording.is_hearsay(text))]
    if not claims and roles.sets_one(text):
        claims = [Claim()]
    if everywhere:
        claims = [replace(claim, scope=Scope.USER, standing=True) for claim in claims]
    return [replace(claim, marked=marked) for claim in claims]


def _opens_busy(text: str) -> bool:
    opening, *rest = _ASIDE.split(wording.core(text), maxsplit=1)
    return bool(rest and _BUSY.match(opening) and not _keyed(opening, "") and not markers.binding(opening))


def _is_rule(text: str) -> bool:
    doubtful = (wording.is_question, wording.is_hedged, wording.is_hearsay, wording.is_one_off)
    return bool(_RULE.match(wording.core(text))) and not (
        any(test(text) for test in doubtful) or wording.says(_JUST_NOW, text)
    )


def _keyed(text: str, context: str) -> list[Claim]:
    if wording.is_question(text) or wording.is_one_off(text):
        return []
    if wording.is_reproach(text):  # the correction that may follow it counts
        return [claim for clause in re.split(r"[,;—] ?| - ", text)[1:] for claim in _keyed(clause, context)][:1]
    now = wording.present(wording.reported(text))
    claims = naming.find(now) or [*person.find(now), *tools.find(now)] or settings.find(now)
    if len(claims) > 1 and len(claims) < sum(map(_is_rule, text.split("; "))):
        return []  # taken apart, it would lose the rule that has no key
    if claims and (wording.is_hedged(text) or wording.is_hearsay(text) or _is_best_as_said(text, claims)):
        claims = [replace(claim, text="") for claim in claims[:1]]
    if not claims and context and _PRONOUN.search(now):
        claims = naming.find(now, context)
    if not claims and context:
        claims = naming.likewise(now, context)
    # What holds for a set time takes no key: the value that it stands in for is true again afterwards.
    if not claims or conditions.is_bounded(text):
        return []
    hedged, hearsay, for_now = wording.is_hedged(text), wording.is_hearsay(text), wording.says(wording.FOR_NOW, text)
    return [
        replace(
            claim,
            hedged=hedged,
            hearsay=hearsay,
            tentative=claim.tentative or for_now,
            standing=claim.standing and not (hedged or hearsay or for_now),
            argued=claim.kind is Kind.DECISION and wording.says(wording.REASON, text),
        )
        for claim in claims
    ]


def _is_best_as_said(text: str, claims: list[Claim]) -> bool:
    """The sentence keeps its reason. But two claims in one text could not be replaced one at a time."""
    if claims[0].scope is Scope.USER:
        # The rest of a long sentence is about this project, and must not follow the person to others.
        return len(claims) == 1 and len(text.split()) <= person.SHORT_SENTENCE
    return len(claims) == 1 or (claims[0].kind is not Kind.CONSTRAINT and len(text.split()) > person.SHORT_SENTENCE)


def _with_reason(claim: Claim, texts: list[str]) -> Claim:
    """Takes in the next sentence where it says what was wrong with the tool that this one replaces."""
    following = "".join(texts[claim.last + 1 : claim.last + 2])
    if claim.kind is not Kind.DECISION or claim.text or not wording.says(wording.REASON, following):
        return claim
    rivals = tools.named_in(following) - {claim.value}
    return replace(claim, last=claim.last + 1, argued=True) if rivals and not _keyed(following, "") else claim
