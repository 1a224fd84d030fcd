"""The figures of `score.py brief`, from the same stages but without a store, so that many weights can be compared."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from carryforward.distill.rules.weights import Weights
from carryforward.distill.settling import by_the_rules
from carryforward.entries.entry import Entry
from carryforward.recall.brief import BriefSettings, build
from training.corpus import Series

SHORTEST_BRIEF = 8


def entries_of(series: Series, weights: Weights) -> list[Entry]:
    return by_the_rules(series.history(weights), weights, datetime.now(UTC))


def briefed(entries: Sequence[Entry]) -> list[Entry]:
    return build(entries, BriefSettings(), loaded=()).items


def loudest(entries: Sequence[Entry]) -> list[Entry]:
    """The same brief from the same entries, with salience in the place of carry value."""
    return briefed([replace(entry, carry_value=entry.salience) for entry in entries])


class Figures:
    def __init__(self) -> None:
        self._hits: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()

    def add(self, series: Series, entries: Sequence[Entry], choose: Callable[..., list[Entry]] = briefed) -> None:
        lines = [series.label(entry.provenance[0].quote) for entry in choose(entries)]
        kept = [series.label(e.provenance[0].quote) for e in entries if e.status == "active" and e.tier != "scratch"]
        right = {label.item: label.value for label in lines if label.active}.values()
        found = len({label.item for label in kept if label.active})
        values = [item["value"] for item in series.items.values() if item["status"] == "active"]
        judged = max(len(lines), SHORTEST_BRIEF)
        for name, hits, tries in [
            ("precision", len(right), judged),
            ("top_value", sum(value >= 4 for value in right), judged),
            ("must_recall", sum(value == 5 for value in right), values.count(5)),
            ("stale", sum(label.value > 0 and not label.active for label in lines), len(lines)),
            ("traps", sum(label.item == "trap" for label in lines), len(lines)),
            ("kept_recall", found, len(values)),
            ("kept_precision", found, len(kept)),
        ]:
            self._hits[name] += hits
            self._tries[name] += tries

    def __str__(self) -> str:
        return "  ".join(f"{name} {self._hits[name] / max(1, tries):.3f}" for name, tries in self._tries.items())
