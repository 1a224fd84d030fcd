"""Sets what each session was given against what it turned out to need."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from carryforward.entries.digest import Digest
from carryforward.entries.entry import Entry, by_any_id
from carryforward.metrics.restatements import Restatement
from carryforward.store.records import Journal
from carryforward.store.usage import Delivered
from carryforward.text.likeness import share
from carryforward.text.terms import terms

# A prompt and its hook are stamped at about the same time, in either order. A brief that comes with a prompt is in
# time for it. A cue that the restatement itself set off is too late.
_SLACK = {"brief": timedelta(seconds=-5), "cue": timedelta(seconds=5), "file": timedelta()}
_COMMON = 0.2  # a term in more than this share of entries is no sign of any one
_ALWAYS_RARE = 3  # entries
_TOPIC_SHARE = 1 / 3


class Carried:
    def __init__(self, entries: Sequence[Entry], journal: Journal) -> None:
        self.by_id = by_any_id(entries)
        self._given: dict[str, dict[str, datetime]] = defaultdict(dict)
        self.briefed: set[str] = set()  # the entries that have ever been in a brief that was delivered
        for delivery in journal.of(Delivered):
            given = self._given[delivery.session]
            for name in delivery.items.keys() & self.by_id.keys() if delivery.read in _SLACK else ():
                entry, time = self.by_id[name], delivery.time + _SLACK[delivery.read]
                given[entry.id] = min(time, given.get(entry.id, time))
                if delivery.read == "brief":
                    self.briefed.add(entry.id)

    def given(self, session: Digest) -> list[Entry]:
        return [self.by_id[name] for name in sorted(self._given[session.session_id])]

    def holding(self, restatement: Restatement) -> list[Entry]:
        return [self.by_id[name] for name in (restatement.earlier.id, *restatement.also) if name in self.by_id]

    def misses(self, session: Digest, restated: Sequence[Restatement]) -> Iterator[tuple[Entry, Restatement]]:
        """Each entry once. What the person dropped from the brief is not ours to bring."""
        given, seen = self._given[session.session_id], set()
        for one in restated:
            held, time = self.holding(one), one.again.span.time
            entry = next((entry for entry in held if in_force(entry, time)), None)
            if entry is None or entry.id in seen or entry.kept is False:
                continue
            seen.add(entry.id)
            brought = [given[other.id] for other in (*held, self.by_id.get(one.again.id, entry)) if other.id in given]
            if not any(time is None or at <= time for at in brought):
                yield entry, one


def in_force(entry: Entry, time: datetime | None) -> bool:
    """Not yet replaced or retired."""
    return time < entry.valid_to if time and entry.valid_to else entry.superseded_by is None


class Topics:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._terms = {entry.id: set(terms(entry.text)) for entry in entries}
        counts = Counter(term for own in self._terms.values() for term in own)
        self._common = {term for term, number in counts.items() if number > max(_ALWAYS_RARE, _COMMON * len(entries))}

    def of(self, entry: Entry) -> set[str]:
        return self._terms[entry.id] - self._common or self._terms[entry.id]

    def bears_on(self, entry: Entry, touched: set[str]) -> bool:
        value, topic = set(terms(entry.value)), self.of(entry)
        return bool(value and value <= touched) or not topic or share(topic, touched) >= _TOPIC_SHARE
