"""Which entries and which past episode fit a prompt. `Memory.cue` and the hooks both ask here."""

from __future__ import annotations

from math import log1p

from carryforward.hook.table import CUEING, EPISODE, EPISODE_WORD, GLOBS, LINE, PHRASE, STANDING, WORD
from carryforward.hook.words import amount, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from carryforward.hook.conditions import Situation
    from carryforward.hook.shapes import Cueing, Line
    from carryforward.hook.table import Table

MOST_CUES = 3
_MOST_TRIED = 50
# The least shares of a past task that a prompt must repeat, and of the prompt that this must be.
_OF_THE_TASK, _OF_THE_PROMPT = 0.6, 0.2


class Topic:
    """A prompt's words, as the project knows them."""

    def __init__(self, table: Table, keys: set[str]) -> None:
        rows = {key: row for key in sorted(keys) if (row := table.get(WORD + key))}
        self.telling = {key for key, row in rows.items() if row[1]}
        new, telling = amount(keys - rows.keys()), len(self.telling)
        self.postings: dict[str, dict[str, float]] = {key: row[2] for key, row in rows.items()}
        self.length: float = (new + sum(row[0] for row in rows.values()) + 2) ** 0.5
        # A short prompt seldom needs anything, nor does one in words that the project has never used.
        self.signals = {"words": log1p(len(keys)), "familiar": (telling + 0.5) / (telling + new + 1)}


def line_of(table: Table, name: str) -> Line | None:
    """By an entry's id, or by one that it has absorbed."""
    found: Line | str | None = table.get(LINE + name)
    return line_of(table, found) if isinstance(found, str) else found


def cues(table: Table, now: Situation, known: Callable[[Line], bool]) -> list[tuple[Line, list[int]]]:
    """The lines that fit, best first, each with the checksums of the triggers that fired."""

    def usable(name: str) -> Line | None:
        line = line_of(table, name)
        return line if line and now.allows(line) and not known(line) else None

    written: dict[str, list[int]] = {}
    rules = [rule for key in sorted(now.keys) for rule in table.get(PHRASE + key) or ()] + (table.get(GLOBS) or [])
    for trigger, name in rules:
        if now.fits(trigger):
            written.setdefault(name, []).append(checksum(trigger))
    found = [(line, fired) for name, fired in written.items() if (line := usable(name))]
    weights: Cueing = table.get(CUEING)
    topic, least = Topic(table, now.keys), weights["least"]
    leaning = sum(weights["prompt"][name] * value for name, value in topic.signals.items())
    fits = [
        (total / topic.length + weights["triggers"] * log1p(len(own)), name, own)
        for total, name, own in _ranked(topic.postings)
        if any(name in topic.postings[key] for key in topic.telling)
    ]
    # An entry's standing orders those that fit, but is no reason to speak.
    for fit, name, own in sorted(fits, key=lambda one: -one[0] - table.get(STANDING + one[1])):
        if line := usable(name):
            if len(found) >= MOST_CUES or fit + leaning < least:
                break
            found.append((line, [checksum(key) for key in topic.telling.intersection(own) or own]))
            least = weights["least_to_follow"]
    return found[:MOST_CUES]


def episode(table: Table, now: Situation, known: Callable[[Line], bool]) -> Line | None:
    """The pointer to a past episode whose task is much like the prompt."""
    for share, name, shared in _ranked({key: table.get(EPISODE_WORD + key) or {} for key in sorted(now.keys)}):
        if share >= _OF_THE_TASK and len(shared) >= _OF_THE_PROMPT * len(now.keys):
            line: Line = table.get(EPISODE + name)
            return None if known(line) else line
    return None


def _ranked(postings: dict[str, dict[str, float]]) -> list[tuple[float, str, list[str]]]:
    """The best sums, each with its name and its own words among those given. Other words have negative weights."""
    scores: dict[str, float] = {}
    shared: dict[str, list[str]] = {}
    for key, weights in postings.items():
        for name, weight in weights.items():
            scores[name] = scores.get(name, 0) + abs(weight)
            if weight > 0:
                shared.setdefault(name, []).append(key)
    best = sorted(shared, key=scores.__getitem__, reverse=True)[:_MOST_TRIED]
    return [(scores[name], name, shared[name]) for name in best]
