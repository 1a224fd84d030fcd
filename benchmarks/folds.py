"""Runs a suite of score.py on the labelled series, each with weights that never saw it, and pools the figures."""

import argparse
import os
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from training.corpus import load_scorer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["brief", "replay"])
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("folds", type=Path, help="the folder that `python -m training --folds-to` wrote")
    parser.add_argument("--only", default="", help="only series whose name holds this text")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    scorer = load_scorer(args.scorer)
    total, left = scorer.Tally(), Counter()
    fresh = scorer.fresh

    @contextmanager
    def counted(case):
        with fresh(case) as (memory, scratch):
            yield memory, scratch
            left.update(str(entry.tier if entry.status == "active" else entry.status) for entry in memory.entries())

    scorer.fresh = counted
    for labels in sorted(args.data.glob("series/*/labels.json")):
        name = labels.parent.name
        if args.only not in name:
            continue
        os.environ["CARRY_SCORING_WEIGHTS"] = str(args.folds / f"{name}.json")
        if args.suite == "replay":  # written by `python -m training.cues`
            os.environ["CARRY_HOOKS_WEIGHTS"] = str(args.folds / "cues" / f"{name}.json")
        one = argparse.Namespace(data=args.data, only=f"{name}{os.sep}", module="carryforward", verbose=args.verbose)
        for case, tally in scorer.SUITES[args.suite](one):
            total.merge(tally)
            print(f"  {case:36} {tally}", flush=True)
    if not total.tries:
        sys.exit(f"No labelled series under {args.data}")
    print(f"{args.suite}: {total}")
    print("entries:", ", ".join(f"{number} {name}" for name, number in sorted(left.items())))


if __name__ == "__main__":
    main()
