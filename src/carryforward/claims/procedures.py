"""A taught procedure, which is kept whole and in order."""

import re
from collections.abc import Sequence
from itertools import pairwise

from carryforward.claims import wording
from carryforward.claims.claim import Claim
from carryforward.kinds import Kind
from carryforward.text.phrases import Phrases
from carryforward.text.sentences import Sentence
from carryforward.text.terms import STOP_WORDS

_NAME = r"(?P<name>[\w' -]{3,50}?)"
_ROUTINE = "(?:process|procedure|routine|checklist|workflow|steps|ritual)"
# The sentence that announces the steps.
_OPENINGS = [
    re.compile(shape, re.IGNORECASE)
    for shape in (
        rf"(?:here's|here is|this is|remember|learn|memori[sz]e|note) how (?:i|we) "
        rf"(?:always |usually )?{_NAME}(?:[,:;.—]| - |$)",
        rf"\b(?:my|our|the) {_ROUTINE} (?:for|to) {_NAME}(?: (?:is|are|goes)\b|:)",
        rf"\b(?:my|our|the new|the usual) {_NAME} {_ROUTINE}(?: (?:is|are|goes|has changed)\b|:)",
        rf"^(?:this is|here's|here is) (?:my|our) {_NAME} {_ROUTINE}\b",
        rf"^(?:when (?:we|i)|(?:whenever|every time|each time) (?:you|we|i)) (?:do )?{_NAME}"
        r"(?::|, (?:always )?(?:first|do|follow)\b|,? (?:i|we) (?:always )?first\b)",
        rf"^to {_NAME},? (?:we |i )?(?:always|follow these steps)\b",
    )
]
_NEXT_STEP = Phrases("""
    ^first*, ^second*, ^third*, ^then, ^next, ^after*, ^finally, ^last*, ^once, ^and then, ^step, ^only then,
    in that order, in this order, skip a step, skip any, same order""")
_SEQUENCE = Phrases("then, first, finally, after that, in that order")
_FAULT = Phrases("error*, fail*, crash*, nothing, doesnt, dont see, i see, i get, it shows, bug, wrong, click*, press")
_LIGHT_VERBS = frozenset({"run", "cut", "handle", "prepare", "new"})
_MOST_STEPS = 30
_LISTED = 3  # commas


def starting_at(sentences: Sequence[Sentence], first: int) -> Claim | None:
    opening = wording.core(wording.plain(sentences[first].text))
    found = next(filter(None, (pattern.search(opening) for pattern in _OPENINGS)), None)
    if not found:
        return None
    last = first
    for number in range(first + 1, min(len(sentences), first + _MOST_STEPS)):
        sentence = sentences[number]
        same_item = sentence.row == sentences[last].row and sentences[last].item
        # The first step needs no "first", unless the opening already held the steps.
        rest = opening[found.end() :]
        opens = number == first + 1 and not (wording.says(_SEQUENCE, rest) or rest.count(",") >= _LISTED)
        if not (sentence.item or same_item or opens or wording.says(_NEXT_STEP, sentence.text)):
            break
        last = number
    steps = sentences[first : last + 1]
    body = " ".join(step.text for step in steps)
    if not (any(step.item for step in steps[1:]) or wording.says(_SEQUENCE, body) or body.count(",") >= _LISTED):
        return None
    if _is_report(opening, body):
        return None
    name = [word for word in found["name"].lower().split() if word not in STOP_WORDS]
    name = [word.removesuffix("s") for word in name if word not in _LIGHT_VERBS] or name
    text = _numbered(steps)
    return Claim(
        first=first,
        last=last,
        text=text,
        kind=Kind.PROCEDURE,
        key=f"{wording.slug(' '.join(name))}.procedure" if name else None,
        value=wording.slug(text[found.end() :]),
        standing=True,
    )


def _is_report(opening: str, body: str) -> bool:
    """ "When I click save: nothing happens, then it crashes" tells of a fault."""
    return opening.lower().startswith("when") and wording.says(_FAULT, body)


def _numbered(steps: Sequence[Sentence]) -> str:
    """A list loses its numbers when it is split into sentences, and an entry is one line."""
    rows = list(dict.fromkeys(step.row for step in steps[1:] if step.item))
    parts = [steps[0].text]
    for previous, step in pairwise(steps):
        opens_item = step.item and step.row != previous.row
        parts.append(f"({rows.index(step.row) + 1}) {step.text}" if opens_item else step.text)
    return " ".join(parts)
