"""Which entries and which past episode fit a prompt. `Memory.cue` and the hooks both ask here."""

from __future__ import annotations

from carryforward.hook.table import GLOBS, LINE, PHRASE, WORD
from carryforward.hook.words import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from carryforward.hook.conditions import Situation
    from carryforward.hook.shapes import Line
    from carryforward.hook.table import Table

MOST_CUES = 3
_ENOUGH = 12.0
_MOST_TRIED = 40


def line_of(table: Table, name: str) -> Line | None:
    """By an entry's id, or by one that it has absorbed."""
    found: Line | str | None = table.get(LINE + name)
    return line_of(table, found) if isinstance(found, str) else found


def cues(table: Table, now: Situation, known: Callable[[Line], bool]) -> list[tuple[Line, list[int]]]:
    """The lines that fit, best first, each with the checksums of the triggers that fired."""
    fired: dict[str, list[int]] = {}
    written = [row for key in sorted(now.keys) for row in table.get(PHRASE + key) or ()] + (table.get(GLOBS) or [])
    for trigger, name in written:
        if now.fits(trigger):
            fired.setdefault(name, []).append(checksum(trigger))
    scores: dict[str, float] = {}
    shared: dict[str, list[int]] = {}
    for key in sorted(now.keys):
        for name, weight in (table.get(WORD + key) or {}).items():
            scores[name] = scores.get(name, 0) + weight
            shared.setdefault(name, []).append(checksum(key))
    for name in sorted(scores, key=lambda name: (-scores[name], name))[:_MOST_TRIED]:
        if scores[name] >= _ENOUGH:
            fired.setdefault(name, shared[name])
    lines = (line_of(table, name) for name in fired)
    return [(line, fired[line["id"]]) for line in lines if line and now.allows(line) and not known(line)][:MOST_CUES]


def episode(table: Table, now: Situation, known: Callable[[Line], bool]) -> Line | None:
    """The pointer to a past episode whose task the prompt strongly matches."""
    return None
