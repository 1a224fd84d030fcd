"""What tending would change, and which of it is safe to do unasked."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from carryforward.entries import paths
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.entries.steps import Add, Merge, Put, Retire, Step
from carryforward.kinds import Kind, Tier
from carryforward.recall import standing
from carryforward.text import count, fingerprint, likeness, squash

DUPLICATE, SURE_DUPLICATE = 0.7, 0.9  # overlaps
SINKS_AFTER = 120  # sessions; entries of the lower tiers have faded by themselves long before
_COMMONEST = 50  # a term that more entries have is no way to find a duplicate
_NAME = re.compile(r"(`?)([@\w][\w./@-]*\w)")
_LIST_ITEM = re.compile(r"[-*+] (.+)")


class Chore(Struct):
    steps: list[Step]
    why: str
    safe: bool = False


def alike(entries: Sequence[Entry], starts: Collection[str], least: float) -> Iterator[tuple[Entry, Entry, float]]:
    """Each pair with at least this overlap of which one has its id in `starts`."""
    holders: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        for term in likeness.topic(entry.text):
            holders[term].append(number)
    for number, entry in enumerate(entries):
        own = sorted((holders[term] for term in likeness.topic(entry.text)), key=len) if entry.id in starts else []
        shared = Counter(other for found in own[:1] + [f for f in own[1:] if len(f) <= _COMMONEST] for other in found)
        for other in sorted(shared):
            fresh = other > number or entries[other].id not in starts
            if fresh and (score := likeness.overlap(entry.text, entries[other].text)) >= least:
                yield entry, entries[other], score


def duplicates(entries: Sequence[Entry], starts: Collection[str]) -> Iterator[Chore]:
    gone: set[str] = set()
    for one, two, score in sorted(alike(entries, starts, DUPLICATE), key=lambda pair: -pair[2]):
        keyed_apart = one.key and two.key and (one.key, one.value) != (two.key, two.value)
        if (
            gone & {one.id, two.id}
            or one.scope is not two.scope
            or keyed_apart
            or not likeness.agree(one.text, two.text)
        ):
            continue
        loser, winner = sorted((one, two), key=_merit)
        gone.add(loser.id)
        covered = score >= SURE_DUPLICATE and likeness.topic(loser.text) <= likeness.topic(winner.text)
        safe = likeness.identical(one.text, two.text) or (covered and not loser.is_backed)
        yield Chore([Merge(target=loser.id, into=winner.id)], "two entries say the same", safe and loser.kept is None)


def orphans(
    entries: Sequence[Entry], files: Mapping[str, datetime], packages: Mapping[str, datetime]
) -> Iterator[Chore]:
    """Notes on files and dependencies that have gone since. Each name comes with the time at which it went."""
    for entry in entries:
        said = max((span.time for span in entry.provenance if span.time), default=None)
        # A rule is meant to outlive what it names.
        for quoted, name in _NAME.findall(entry.text) if said and not entry.kind.is_obeyed else ():
            went = files.get(name) or packages.get(name.lower())
            if went and said and went >= said.replace(microsecond=0):
                why = f"{name} is gone" if name in files else f"{name} is no longer a dependency"
                # A package may be called "requests" or "click", and the note may mean the plain word.
                sure = name in files or bool(quoted) or not name.isalpha()
                yield Chore([Retire(target=entry.id, reason=why)], why, sure and not entry.is_backed)
                break


def untouched(entries: Sequence[Entry], history: History) -> Iterator[Chore]:
    worked = [digest.name for digest in history.sessions if digest.worked]
    idle = {name: len(worked) - number for number, name in enumerate(worked, 1)} | {"": len(worked)}
    for entry in entries:
        settled = entry.tier is Tier.LONG_TERM and not entry.kind.is_obeyed and not entry.kept
        if settled and (sessions := idle.get(entry.last_used, 0)) >= SINKS_AFTER:
            why = f"nothing has used it for {count(sessions, 'session')}"
            yield Chore([Retire(target=entry.id, reason=why)], why)


def over_budget(files: Mapping[str, str]) -> Iterator[Chore]:
    """Repeated lines go first. Then the last ones become entries, which are cued when they bear on a prompt."""
    if not standing.overflow(files) or not (before := files.get(paths.AGENTS)):
        return
    lines: list[str] = []
    for line in before.splitlines():
        if not (_LIST_ITEM.fullmatch(line) and any(_repeats(line, earlier) for earlier in lines)):
            lines.append(line)
    moved: list[Step] = []
    while lines and standing.overflow({**files, paths.AGENTS: "\n".join(lines)}):
        item = [lines.pop()]
        while lines and item[0][:1].isspace():
            item.insert(0, lines.pop())
        if squash(text := "\n".join(item).lstrip("-*+ ")) and not text.startswith("#"):
            moved.insert(0, Add(target=fingerprint(before, text, str(len(lines))), text=text, kind=Kind.CONSTRAINT))
    after = "\n".join(lines).rstrip() + "\n"
    why = f"the instructions are over their budget of {standing.INSTRUCTION_TOKENS} tokens"
    yield Chore([Put(target=paths.AGENTS, before=before, after=after), *moved], why)


def _repeats(line: str, earlier: str) -> bool:
    return likeness.overlap(line, earlier) >= SURE_DUPLICATE and likeness.agree(line, earlier)


def _merit(entry: Entry) -> tuple[bool, bool, bool, int, float, str]:
    words = len(likeness.topic(entry.text))
    return entry.kept is not None, entry.authority.has_person, bool(entry.key), words, entry.carry_value, entry.id
