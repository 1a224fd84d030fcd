"""On labelled real sessions: how much of what was replaced is retired, and how much of what still holds."""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from carryforward import Memory
from carryforward.entries.entry import Entry
from training.corpus import load_scorer


def fate(entries: list[Entry]) -> str:
    """Of a labelled item, from the entries that quote it."""
    if not entries:
        return "never stored"
    if live := [entry for entry in entries if entry.status == "active"]:
        return "active" if any(entry.tier != "scratch" for entry in live) else "active as scratch"
    # What only faded has no end date, and was not judged false.
    return "retired" if any(entry.valid_to or entry.status == "superseded" for entry in entries) else "faded"


def fates(scorer: ModuleType, labels_file: Path, entries: list[Entry]) -> Iterator[tuple[str, str, list[Entry]]]:
    labels, quoting = scorer.Labels(labels_file), defaultdict(list)
    for entry in entries:
        quoting[labels.match(entry)].append(entry)
    for name, item in labels.items.items():
        yield item["status"], fate(quoting[name]), quoting[name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("--only", default="", help="only series whose name holds this text")
    parser.add_argument("-v", "--verbose", action="store_true", help="print what was retired though it still holds")
    args = parser.parse_args()
    scorer = load_scorer(args.scorer)
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for labels_file in sorted(
        args.data.glob(f"series/*{args.only}*/labels.json" if args.only else "series/*/labels.json")
    ):
        with tempfile.TemporaryDirectory() as home, Memory(project="bench", home=home) as memory:
            memory.ingest([scorer.unpacked(labels_file.with_name("sessions.tar.xz"))])
            entries = memory.entries()
        found["entries"].update("keyed" if entry.key else "unkeyed" for entry in entries)
        found["statuses"].update(str(entry.status) for entry in entries)
        for status, outcome, quoting in fates(scorer, labels_file, entries):
            found[f"labelled {status}"][outcome] += 1
            if args.verbose and (status, outcome) == ("active", "retired"):
                print(f"  {quoting[0].text[:100]!r}: {quoting[0].status_reason}")
    if not found:
        sys.exit(f"No labelled series under {args.data}")
    for name, counts in sorted(found.items()):
        shares = (f"{outcome} {number} ({number / counts.total():.3f})" for outcome, number in counts.most_common())
        print(f"{name} ({counts.total()}): {', '.join(shares)}")


if __name__ == "__main__":
    main()
