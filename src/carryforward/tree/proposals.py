"""What a held write would change, whether it has been asked before, and which ones deserve a place in the queue."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from carryforward.gate import paths, similar
from carryforward.records.entry import Entry
from carryforward.records.kinds import Status
from carryforward.records.writing import (
    BY_FILE,
    BY_TENDING,
    Add,
    Amend,
    Dismiss,
    Keep,
    Put,
    Restore,
    Retire,
    Step,
    Write,
)
from carryforward.text import count, shorten, squash
from carryforward.tree import merging

MOST_WAITING = 20
LAPSES_AFTER = 30  # sessions in which the person worked
_ASKED_AGAIN = 0.8  # the overlap from which other words are the same request
_VERBS = {True: "pin", False: "drop", None: "unpin"}
_TITLE = 90


def title(steps: Sequence[Step], entries: Mapping[str, Entry]) -> str:
    first = _title(steps[0], entries)
    others = len({step.target for step in steps}) - 1
    return f"{first}, and {count(others, 'more change')}" if others else first


def diff(steps: Sequence[Step], entries: Mapping[str, Entry], files: Mapping[str, str] | None = None) -> str:
    """With `files`, what approving would change now. Without, what was changed then."""
    parts = []
    for step in steps:
        if isinstance(step, Put):
            before = step.before if files is None else files.get(step.target)
            parts.append(merging.diff(step.target, before, merging.applied(step, before)))
        else:
            parts += _entry_diff(step, entries)
    return "\n".join(filter(None, parts))


def is_moot(steps: Sequence[Step], entries: Mapping[str, Entry]) -> bool:
    """All that it would change has been retired since."""
    if not all(isinstance(step, Amend | Keep | Retire) for step in steps):
        return False
    return not any(step.target in entries and entries[step.target].status is Status.ACTIVE for step in steps)


def wording(steps: Sequence[Step]) -> tuple[int, str] | None:
    """The step whose words the person can edit, and those words."""
    texts = (step.after if isinstance(step, Put) else getattr(step, "text", None) for step in steps)
    return next(((number, text) for number, text in enumerate(texts) if text), None)


def repeats(steps: Sequence[Step], earlier: Write, *, exactly: bool = False) -> bool:
    """Whether these steps ask for all that the earlier write asked for."""
    asked = [one for step in steps for one in _requests(step)]
    before = [one for step in earlier.steps for one in _requests(step)]
    return bool(before) and all(any(_same(old, new, exactly) for new in asked) for old in before)


def queue(waiting: Sequence[Write], horizon: datetime | None) -> list[Write]:
    """Most important first, and then newest first. All the others have lapsed."""
    found: list[Write] = []
    redone: set[frozenset[str]] = set()
    for write in reversed(waiting):
        # A second draft of a skill takes the place of the first. Each line for AGENTS.md stands by itself.
        files = frozenset(step.target for step in write.steps if isinstance(step, Put) and step.target != paths.AGENTS)
        if (horizon is None or write.time >= horizon) and files not in redone:
            found.append(write)
        redone |= {files} if files else set()
    return sorted(found, key=_rank)[:MOST_WAITING]


def _rank(write: Write) -> int:
    if write.door == BY_FILE:  # it may well be the person's own edit
        return 0
    if write.door == BY_TENDING:
        return 3
    return 1 if any(isinstance(step, Put | Add | Retire) for step in write.steps) else 2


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
    alike = one[0] == "say" and similar.overlap(one[1], two[1]) >= _ASKED_AGAIN and similar.agree(one[1], two[1])
    return (alike and not exactly) or squash(one[1]) == squash(two[1])


def _title(step: Step, entries: Mapping[str, Entry]) -> str:
    if isinstance(step, Put):
        added = merging.added_lines(step)
        if step.target == paths.AGENTS and len(added) == 1 and not merging.removed_lines(step):
            return f'add the instruction "{shorten(added[0].lstrip("-* "), _TITLE)}"'
        return f"{'delete' if step.after is None else 'add' if step.before is None else 'change'} {step.target}"
    entry = entries.get(step.target)
    if isinstance(step, Dismiss) and not entry:  # a highlight, whose id would tell the reader nothing
        return 'take a line off "Do not carry"'
    text = getattr(step, "text", None) or (entry.text if entry else step.target)
    return f'{_verb(step)} "{shorten(text, _TITLE)}"'


def _verb(step: Step) -> str:
    if isinstance(step, Add):
        return f"replace {count(len(step.replaces), 'entry', 'entries')} with" if step.replaces else "add"
    if isinstance(step, Amend):
        return "carry as" if step.text else "move" if step.file else "change the fields of"
    if isinstance(step, Keep):
        return _VERBS[step.keep]
    if isinstance(step, Retire):
        return "merge the duplicate" if step.into else "archive"
    return "restore" if isinstance(step, Restore) else "stop listing"


def _entry_diff(step: Step, entries: Mapping[str, Entry]) -> Iterator[str]:
    entry = entries.get(step.target)
    old = entry.text if entry else ""
    if isinstance(step, Add):
        for replaced in (entries[name] for name in step.replaces if name in entries):
            yield _marked("-", replaced.text)
        yield _marked("+", step.text)
    elif isinstance(step, Amend):
        if step.text:
            yield from [_marked("-", old)] * (old != step.text)
            yield _marked("+", step.text)
        for name in ("kind", "file", "tier", "carry_value", "bring_when", "do_not_bring_when"):
            if (value := getattr(step, name)) is not None:
                yield f"+{name}: {', '.join(value) if isinstance(value, tuple) else value}"
    elif isinstance(step, Retire):
        yield _marked("-", old)
        yield from [_marked(" ", entries[step.into].text)] if step.into in entries else []
    elif isinstance(step, Keep | Restore):
        yield _marked("+" if isinstance(step, Restore) or step.keep else "-", old)


def _marked(sign: str, text: str) -> str:
    return "\n".join(sign + line for line in text.splitlines())
