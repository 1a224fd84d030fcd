"""Splits a session into tasks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from carryforward.records.session import Event
from carryforward.text.likeness import share
from carryforward.text.terms import term_set

# Openings that answer or continue what went before.
_CONTINUING = re.compile(
    r"\W{0,4}(?:yes|yeah|yep|no|nope|still|same|but|and|wait|hmm+|it|it's|that|that's|this|those|continue|go ahead"
    r"|proceed|try|again|why|commit|push)\b",
    re.IGNORECASE,
)
_FEWEST_TERMS = 4  # a prompt with fewer cannot describe a task
_SAME_TOPIC = 0.4  # the share of a prompt's terms that the episode has used already
_LONG_PAUSE = timedelta(hours=3)
# However well its turns hang together, an episode that never ended would match every query.
_MOST_TURNS = 40
_MOST_CALLS = 150
_PROMPT_HEAD = 2000


@dataclass
class _Turn:
    """A prompt and all that followed it."""

    events: list[Event] = field(default_factory=list)

    @property
    def terms(self) -> set[str]:
        return term_set(self.events[0].words[:_PROMPT_HEAD])

    @property
    def changed(self) -> set[str]:
        return {file for event in self.events if event.call for file in event.call.changed}


def split(events: Sequence[Event]) -> Iterator[list[Event]]:
    held: list[Event] = []
    topic: set[str] = set()
    changed: set[str] = set()
    turns = 0
    for turn in _turns(events):
        if held and _sets_a_task(turn, held, topic, changed, turns):
            yield held
            held, topic, changed, turns = [], set(), set(), 0
        held += turn.events
        topic |= turn.terms
        changed |= turn.changed
        turns += 1
    if held:
        yield held


def could_set_a_task(prompt: str) -> bool:
    return len(term_set(prompt[:_PROMPT_HEAD])) >= _FEWEST_TERMS and not _CONTINUING.match(prompt)


def _turns(events: Sequence[Event]) -> list[_Turn]:
    turns: list[_Turn] = []
    for event in events:
        if not turns or event.is_prompt:
            turns.append(_Turn())
        turns[-1].events.append(event)
    return turns


def _sets_a_task(turn: _Turn, held: list[Event], topic: set[str], changed: set[str], turns: int) -> bool:
    prompt, terms = turn.events[0], turn.terms
    calls = sum(event.call is not None for event in held)
    if turns >= 2 * _MOST_TURNS:
        return True
    if len(terms) < _FEWEST_TERMS:
        return False
    paused = prompt.time and held[-1].time and prompt.time - held[-1].time > _LONG_PAUSE
    if paused or turns >= _MOST_TURNS or calls >= _MOST_CALLS:
        return True
    if not calls or _CONTINUING.match(prompt.text):  # talk leads up to work, and belongs with it
        return False
    same_files = share(turn.changed, changed) > 0.5
    return share(terms, topic) < _SAME_TOPIC * (0.5 if same_files else 1)
