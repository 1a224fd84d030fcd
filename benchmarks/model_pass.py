"""Scores one labelled series after a model has read it, with the scorer's own `brief` suite.

    python benchmarks/model_pass.py DATA SERIES --scorer score.py --command 'my-model --json' --home DIR

With --home the model's answers are kept, so a second run scores them over today's extractor and makes no call.
Without --command, no model is asked.
"""

import argparse
import importlib.util
import json
import os
import sys
import tempfile
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from carryforward import Memory
from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.opening import open_project

PROJECT = "bench"


class Reviewed:
    """Stands where the scorer expects a Memory, and runs the model's pass after the ingest."""

    def __init__(self, memory: Memory, home: Path, ask: bool) -> None:
        self.memory, self.home, self.ask = memory, home, ask
        self.brief, self.entries = memory.brief, memory.entries

    def ingest(self, paths: list[Path]) -> None:
        self.memory.ingest(paths)
        ledger = self.home / "spent.json"
        spent = Counter(json.loads(ledger.read_text(encoding="utf-8")) if ledger.exists() else {})
        if self.ask:
            with closing(open_project(PROJECT, self.home)) as space:
                report = review_if_enabled(space, force=True, approve=lambda estimate: not print(estimate, flush=True))
            print(report)
            spent.update(
                sessions=report.sessions, calls=report.calls, tokens=report.input_tokens + report.output_tokens
            )
            ledger.write_text(json.dumps(spent), encoding="utf-8")
        if spent["sessions"]:
            print(f"{dict(spent)}: {spent['tokens'] / spent['sessions']:,.0f} tokens a session")
        entries = self.entries()
        scratch = sum(entry.status == "active" and entry.tier == "scratch" for entry in entries)
        proposed = sum(entry.status == "proposed" for entry in entries)
        print(f"{len(entries)} entries: {scratch} in scratch, {proposed} waiting for review")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("series", nargs="+", help="figures of several are pooled")
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--command", default="", help="the model's command; {series} stands for the series' name")
    parser.add_argument("--home", type=Path, help="keeps one memory a series under this folder")
    parser.add_argument("--folds", type=Path, help="weights that never saw each series: training's --folds-to")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    spec = importlib.util.spec_from_file_location("score", args.scorer)
    score = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(score)

    @contextmanager
    def memory_of_series(args):
        with tempfile.TemporaryDirectory() as scratch:
            home = (args.home or Path(scratch)) / args.name
            with Memory(project=PROJECT, home=home) as memory:
                yield Reviewed(memory, home, bool(args.command)), Path(scratch)

    score.fresh = memory_of_series
    total = score.Tally()
    for name in args.series:
        if not (args.data / "series" / name / "labels.json").exists():
            sys.exit(f"{args.data / 'series'} has no labelled series {name}")
        args.name, args.only = name, f"{os.sep}{name}{os.sep}"
        os.environ["CARRY_MODEL_COMMAND"] = args.command.replace("{series}", name)
        if args.folds:
            os.environ["CARRY_SCORING_WEIGHTS"] = str(args.folds / f"{name}.json")
        for case, tally in score.brief(args):
            total.merge(tally)
            print(f"  {case:30} {tally}", flush=True)
    print(f"brief: {total}")


if __name__ == "__main__":
    main()
