"""Applies a change to a file that has been changed in other ways meanwhile."""

from difflib import SequenceMatcher, unified_diff

from carryforward.entries import paths
from carryforward.entries.steps import Put
from carryforward.errors import InvalidError


def applied(step: Put, current: str | None) -> str | None:
    if current == step.before or step.after is None:
        return step.after
    merged = merge(step.before or "", step.after, current or "")
    if step.target == paths.AGENTS:
        return merged
    if step.before is None or current is None:
        return step.after
    from carryforward.entries import schemas

    try:
        schemas.document(step.target, merged)
    except InvalidError:
        return step.after
    return merged


def merge(before: str, after: str, current: str) -> str:
    """`current`, less the lines that the change took out, and with those that it put in."""
    old, new, now = before.splitlines(), after.splitlines(), current.splitlines()
    blocks = SequenceMatcher(None, old, now, autojunk=False).get_matching_blocks()
    place = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    fresh = {line for number, line in enumerate(now) if line.strip() and number not in place.values()}
    gone: set[int] = set()
    put: dict[int, list[str]] = {}
    for tag, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            gone.update(place[number] for number in range(start, end) if number in place)
            later = (place[number] for number in range(start, len(old)) if number in place)
            put.setdefault(next(later, len(now)), []).extend(line for line in new[first:last] if line not in fresh)
    lines: list[str] = []
    for number in range(len(now) + 1):
        lines += put.get(number, [])
        lines += now[number : number + 1] if number not in gone else []
    return "".join(f"{line}\n" for line in lines)


def reworded(step: Put, text: str) -> Put:
    """The same change, with these lines in place of those that it added. A line that the file has is not repeated."""
    added, lines = added_lines(step), (step.after or "").splitlines()
    at = lines.index(added[0])
    others = [line for line in lines if line not in added]
    own = [line for line in text.splitlines() if line.strip() and line not in others]
    if all(line.startswith("- ") for line in added):
        own = [line if line[0] in "-*+# " else f"- {line}" for line in own]
    return Put(
        target=step.target,
        before=step.before,
        after="".join(f"{line}\n" for line in [*others[:at], *own, *others[at:]]),
    )


def added_lines(step: Put) -> list[str]:
    return _only_in(step.after, step.before)


def removed_lines(step: Put) -> list[str]:
    return _only_in(step.before, step.after)


def diff(name: str, before: str | None, after: str | None) -> str:
    names = (name if before is not None else "(new)", name if after is not None else "(gone)")
    return "\n".join(unified_diff((before or "").splitlines(), (after or "").splitlines(), *names, lineterm=""))


def _only_in(text: str | None, other: str | None) -> list[str]:
    known = set((other or "").splitlines())
    return [line for line in (text or "").splitlines() if line.strip() and line not in known]
