"""Which entries and which past episode fit a prompt. `Memory.cue` and the hooks both ask here."""

from __future__ import annotations

from carryforward.hook.table import EPISODE, EPISODE_WORD, GLOBS, LINE, PHRASE, WORD
from carryforward.hook.words import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from carryforward.hook.conditions import Situation
    from carryforward.hook.shapes import Line
    from carryforward.hook.table import Table

MOST_CUES = 3
# What the best entry's weights must add up to, and then the others'. A longer prompt needs more, as this power.
_ENOUGH, _ENOUGH_TO_FOLLOW, _PROMPT_LENGTH = 0.29, 0.21, 0.25
_MOST_TRIED = 30
# The least shares of a past task that a prompt must repeat, and of the prompt that this must be.
_OF_THE_TASK, _OF_THE_PROMPT = 0.6, 0.2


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
    least, length = _ENOUGH, (len(now.keys) + 5) ** _PROMPT_LENGTH
    for score, name, shared in _ranked(table, WORD, now):
        if len(found) >= MOST_CUES or score < least * length:
            break
        if line := usable(name):
            found.append((line, [checksum(key) for key in shared]))
            least = _ENOUGH_TO_FOLLOW
    return found[:MOST_CUES]


def episode(table: Table, now: Situation, known: Callable[[Line], bool]) -> Line | None:
    """The pointer to a past episode whose task is much like the prompt."""
    for share, name, shared in _ranked(table, EPISODE_WORD, now):
        if share >= _OF_THE_TASK and len(shared) >= _OF_THE_PROMPT * len(now.keys):
            line: Line = table.get(EPISODE + name)
            return None if known(line) else line
    return None


def _ranked(table: Table, kind: str, now: Situation) -> list[tuple[float, str, list[str]]]:
    """The best scores, each with its name and the words that made the match. A negative weight only adds to one."""
    scores: dict[str, float] = {}
    shared: dict[str, list[str]] = {}
    for key in sorted(now.keys):
        for name, weight in (table.get(kind + key) or {}).items():
            scores[name] = scores.get(name, 0) + abs(weight)
            if weight > 0:
                shared.setdefault(name, []).append(key)
    best = sorted(shared, key=scores.__getitem__, reverse=True)[:_MOST_TRIED]
    return [(scores[name], name, shared[name]) for name in best]
