"""Which held writes deserve a place in the queue: not what was asked before, has lapsed, or would change nothing."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from carryforward.entries import merging, paths
from carryforward.entries.entry import Entry
from carryforward.entries.steps import BY_FILE, BY_TENDING, Add, Amend, Keep, Merge, Put, Replace, Retire, Step
from carryforward.entries.writes import Write
from carryforward.kinds import Status
from carryforward.text import likeness, squash

MOST_WAITING = 20
LAPSES_AFTER = 30  # sessions in which the person worked
_ASKED_AGAIN = 0.8  # the overlap from which other words are the same request


def is_moot(steps: Sequence[Step], entries: Mapping[str, Entry]) -> bool:
    """All that it would change has been retired since."""
    if not all(isinstance(step, Amend | Keep | Merge | Replace | Retire) for step in steps):
        return False
    return not any(step.target in entries and entries[step.target].status is Status.ACTIVE for step in steps)


def words_of(step: Step) -> str | None:
    """Of AGENTS.md, only the lines that are proposed."""
    if isinstance(step, Put):
        return "\n".join(merging.added_lines(step)) if step.target == paths.AGENTS else step.after
    return getattr(step, "text", None)


def editable(steps: Sequence[Step]) -> int | None:
    """The place of the step whose words the person can edit."""
    return next((at for at, step in enumerate(steps) if words_of(step)), None)


def repeats(steps: Sequence[Step], earlier: Write, *, exactly: bool = False) -> bool:
    """Whether these steps ask for all that the earlier write asked for."""
    asked = [one for step in steps for one in _requests(step)]
    before = [one for step in earlier.steps for one in _requests(step)]
    return bool(before) and all(any(_same(old, new, exactly) for new in asked) for old in before)


def queue(waiting: Sequence[Write], lapse_date: datetime | None) -> list[Write]:
    """Most important first, and then newest first. All the others have lapsed."""
    found = [write for write in reversed(waiting) if lapse_date is None or write.time >= lapse_date]
    return sorted(found, key=_rank)[:MOST_WAITING]


def _rank(write: Write) -> int:
    if write.door == BY_FILE:  # it may well be the person's own edit
        return 0
    if write.door == BY_TENDING:
        return 3
    return 1 if any(isinstance(step, Put | Add | Replace | Retire) for step in write.steps) else 2


def _requests(step: Step) -> Iterator[tuple[str, str]]:
    """Each thing that a step asks for: what is to be done, and with which words."""
    if isinstance(step, Put):
        added = merging.added_lines(step)
        if step.target == paths.AGENTS:
            yield from (("say", line) for line in added)
        elif added:
            yield step.target, "\n".join(added)
        yield from ((f"unsay {step.target}", line) for line in merging.removed_lines(step) if not added)
    elif isinstance(step, Add | Amend) and step.text:
        yield "say", step.text
    elif not isinstance(step, Keep) or not step.keep:
        yield repr(step) if isinstance(step, Amend) else f"{type(step).__name__} {step.target}", ""


def _same(one: tuple[str, str], two: tuple[str, str], exactly: bool) -> bool:
    if one[0] != two[0]:
        return False
    alike = one[0] == "say" and likeness.overlap(one[1], two[1]) >= _ASKED_AGAIN and likeness.agree(one[1], two[1])
    return (alike and not exactly) or squash(one[1]) == squash(two[1])
