"""The steps of a write as the person is shown them: a title and a diff."""

from collections.abc import Iterator, Mapping, Sequence

from carryforward.claims.claim import Scope
from carryforward.entries import merging, paths
from carryforward.entries.entry import Entry
from carryforward.entries.steps import (
    Add,
    Amend,
    Dismiss,
    Keep,
    Merge,
    Put,
    Replace,
    Restore,
    Retire,
    Step,
    Support,
    other_entry,
)
from carryforward.text import count, shorten

_VERBS = {True: "pin", False: "drop", None: "unpin"}
_PLAIN_VERBS = {
    Support: "add a quote to",
    Merge: "merge a duplicate of",
    Retire: "archive",
    Dismiss: "stop listing",
}
_LONGEST_QUOTE = 90


def title(steps: Sequence[Step], entries: Mapping[str, Entry]) -> str:
    if isinstance(steps[0], Restore) and steps[0].beside:
        kept = (shorten(entries[step.target].text, _LONGEST_QUOTE) for step in steps if step.target in entries)
        return "keep both: " + " and ".join(f'"{text}"' for text in kept)
    first = _title(steps[0], entries)
    others = len({step.target for step in steps}) - 1
    return f"{first}, and {count(others, 'more change')}" if others else first


def diff(
    steps: Sequence[Step], entries: Mapping[str, Entry], files: Mapping[str, str] | None = None, ref: str = ""
) -> str:
    """With `files`, what approving would change now. With the write's `ref`, what was changed then."""
    parts = []
    for step in steps:
        if isinstance(step, Put):
            before = step.before if files is None else files.get(step.target)
            parts.append(merging.diff(step.target, before, merging.applied(step, before)))
        else:
            parts += _entry_diff(step, entries, ref)
    return "\n".join(filter(None, parts))


def old_words(ref: str, steps: Sequence[Step], entries: Mapping[str, Entry]) -> list[str]:
    """Those that the write with this ref put others in the place of."""
    found = []
    for step in steps:
        if isinstance(step, Add):
            found += [entries[name].text for name in step.replaces if name in entries]
        elif isinstance(step, Amend) and step.text and (entry := entries.get(step.target)):
            found += [old] if (old := entry.edited_from.get(ref, entry.text)) != step.text else []
    return found


def _title(step: Step, entries: Mapping[str, Entry]) -> str:
    if isinstance(step, Put):
        added = merging.added_lines(step)
        if step.target == paths.AGENTS and len(added) == 1 and not merging.removed_lines(step):
            return f'add the instruction "{shorten(added[0].lstrip("-* "), _LONGEST_QUOTE)}"'
        return f"{'delete' if step.after is None else 'add' if step.before is None else 'change'} {step.target}"
    if isinstance(step, Dismiss) and step.handover:
        return f"dismiss the hand-over from {step.handover}"
    entry = entries.get(step.target)
    if isinstance(step, Dismiss) and not entry:  # a highlight, whose id would tell the reader nothing
        return 'take a line off "Do not carry"'
    text = getattr(step, "text", None) or (entry.text if entry else step.target)
    return f'{_verb(step)} "{shorten(text, _LONGEST_QUOTE)}"'


def _verb(step: Step) -> str:
    if isinstance(step, Add):
        return f"replace {count(len(step.replaces), 'entry', 'entries')} with" if step.replaces else "add"
    if isinstance(step, Amend) and step.scope:
        return "share" if step.seen and step.scope is Scope.PROJECT else "make private"
    if isinstance(step, Amend) and step.guard is not None:
        return "guard" if step.guard else "take the guard off"
    if isinstance(step, Amend):
        return "carry as" if step.text else "move" if step.file else "change the fields of"
    if isinstance(step, Keep):
        return _VERBS[step.keep]
    if isinstance(step, Replace):
        return "retire the duplicate" if step.how == "repeated" else "replace"
    return _PLAIN_VERBS.get(type(step), type(step).__name__.lower())


def _entry_diff(step: Step, entries: Mapping[str, Entry], ref: str) -> Iterator[str]:
    entry = entries.get(step.target)
    old = entry.edited_from.get(ref, entry.text) if entry else ""
    if isinstance(step, Add):
        for replaced in (entries[name] for name in step.replaces if name in entries):
            yield _marked("-", replaced.text)
        yield _marked("+", step.text)
    elif isinstance(step, Amend):
        if step.text:
            if old and old != step.text:
                yield _marked("-", old)
            yield _marked("+", step.text)
        if step.guard is not None:
            yield f"+stops {step.guard or 'nothing'}"
        for name in ("kind", "scope", "file", "tier", "carry_value", "bring_when", "do_not_bring_when"):
            if (value := getattr(step, name)) is not None:
                yield f"+{name}: {', '.join(value) if isinstance(value, tuple) else value}"
    elif isinstance(step, Retire | Merge | Replace):
        yield _marked("-", old)
        if other := entries.get(other_entry(step)):
            yield _marked(" ", other.text)
    elif isinstance(step, Keep | Restore):
        yield _marked("+" if isinstance(step, Restore) or step.keep else "-", old)
    elif isinstance(step, Dismiss) and step.handover:
        yield f"-Where the last work stopped ({step.handover})"


def _marked(sign: str, text: str) -> str:
    return "\n".join(sign + line for line in text.splitlines())
