"""Looking back: what a key has held, and what held on a given day."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time

from carryforward.entries.entry import Entry
from carryforward.entries.history import UNDATED
from carryforward.kinds import Status, Tier
from carryforward.text.terms import terms


def held_on(entry: Entry, day: date) -> bool:
    """At the end of that day, in UTC. An entry that only faded was still true."""
    moment = datetime.combine(day, time.max, UTC)
    if entry.status is Status.PROPOSED or (entry.valid_from or UNDATED) > moment:
        return False
    if entry.valid_to:
        return moment < entry.valid_to
    faded = entry.status is Status.ARCHIVED and entry.tier is Tier.WORKING and entry.valid_from is not None
    return entry.status is Status.ACTIVE or faded


def keyed(entries: Sequence[Entry], asked: str) -> list[Entry]:
    """The entries of a key, or else of the keys that have all of these words."""
    wanted = set(terms(asked))
    exact = [entry for entry in entries if entry.key and asked in (entry.key, entry.key.replace(".not_", "."))]
    return exact or [entry for entry in entries if entry.key and wanted and wanted <= set(terms(entry.key))]


def lineage(entries: Sequence[Entry], start: Sequence[Entry]) -> list[Entry]:
    """With all that they replaced and that replaced them, oldest first."""
    by_id = {entry.id: entry for entry in entries}
    found: dict[str, Entry] = {}
    waiting = list(start)
    while waiting:
        entry = waiting.pop()
        if entry.id not in found:
            found[entry.id] = entry
            waiting += [by_id[name] for name in (*entry.supersedes, entry.superseded_by) if name in by_id]

    def successors(entry: Entry) -> int:
        """Orders those without dates."""
        chain = {entry.id}
        while entry.superseded_by in found and entry.superseded_by not in chain:
            entry = found[entry.superseded_by]
            chain.add(entry.id)
        return len(chain)

    return sorted(found.values(), key=lambda entry: (entry.valid_from or UNDATED, -successors(entry), entry.id))
