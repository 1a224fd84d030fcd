"""Reads the shape of what the person said: markers, keys, standing conditions and passing ones."""

from collections.abc import Sequence

from carryforward.distill.cues import folded, phrases
from carryforward.distill.sentences import Sentence
from carryforward.records.claim import Claim

_MARKER = phrases("remember that, keep in mind, from now on, going forward")


def read(sentences: Sequence[Sentence], before: str) -> list[Claim]:
    """The claims in the typed sentences of one turn. `before` is the agent's message that the turn answers."""
    marked = [number for number, sentence in enumerate(sentences) if _MARKER.search(folded(sentence.text))]
    return [Claim(first=number, last=number, marked=True) for number in marked]
