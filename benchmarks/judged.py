"""Has judge.py's judge rate the briefs, hand-overs and notes, each made with weights that never saw its project.

    python benchmarks/judged.py BENCH DATA --folds FOLDS --box DIR [--model] [--only NAME]...

BENCH is the folder of judge.py, which explains the box. With --model the last third of a series arrives a session
at a time, and the same memory is also scored for what it retires and for the repeats that its metrics find.
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace

from carryforward.metrics import measuring
from carryforward.recall.notes import curators


def repeats(memory, labels, tally):
    """A finding is right if its sentence is a labelled item, and the labels have that item repeated in its session."""
    labelled = {(repeat["session"], repeat["item"]) for repeat in labels.raw["repeats"]}
    found = [one.span for session in measuring.report(memory._space).sessions for one in session.restated]
    items = [(Path(span.source).as_posix(), labels.match(SimpleNamespace(provenance=[span]))) for span in found]
    right = {one for one in labelled for source, item in items if item == one[1] and source.endswith(f"/{one[0]}")}
    tally.add("repeats_found", len(right), len(labelled))
    tally.add("repeats_precision", len(right), len(found))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bench", type=Path)
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("--box", type=Path, required=True)
    parser.add_argument("--folds", type=Path, help="the folder that `python -m training --folds-to` wrote")
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--only", action="append", help="only series whose name holds this text")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    sys.path.insert(0, str(args.bench))
    import judge
    import score

    scratch = tempfile.TemporaryDirectory()
    args.usage, args.module, args.live = Path(scratch.name, "usage"), "carryforward", args.model
    if args.model:
        command = [sys.executable, args.bench / "by_file.py", args.box.resolve() / "model", args.usage]
        os.environ.update(CARRY_MODEL_COMMAND=shlex.join(map(str, command)), CARRY_MODEL_REVIEW="true")
        os.environ["CARRY_MODEL_TIMEOUT"] = "7200"
    total, waiting, fresh = score.Tally(), 0, score.fresh

    @contextmanager
    def also_scored(case):
        with fresh(case) as (memory, folder):
            if args.folds and (weights := args.folds / "notes" / f"{path.parent.name}.json").exists():
                curators.weights_file(memory._space).parent.mkdir()
                shutil.copy(weights, curators.weights_file(memory._space))
            yield memory, folder
            if args.model:
                whole = SimpleNamespace(ingest=lambda _: None, brief=memory.brief, entries=memory.entries)
                score.fresh = lambda _: nullcontext((whole, folder))
                [(_, scored)] = score.brief(SimpleNamespace(data=args.data, only=str(path), verbose=False))
                for name in ("retired", "must_recall", "kept_recall"):
                    tally.add(name, scored.hits[name], scored.tries[name])
                repeats(memory, labels, tally)

    for path in sorted(args.data.glob("series/*/labels.json")):
        if args.only and not any(text in path.parent.name for text in args.only):
            continue
        if args.folds:
            os.environ["CARRY_SCORING_WEIGHTS"] = str(args.folds / f"{path.parent.name}.json")
        labels, tally, score.fresh = score.Labels(path), score.Tally(), also_scored
        for kind, prompt, subject in judge.take(args, labels, score.unpacked(path.with_name("sessions.tar.xz")), tally):
            if answer := judge.verdict_on(args.box, prompt):
                judge.count(tally, kind, answer, subject, labels, args.verbose)
            else:
                waiting += 1
        print(f"  {path.parent.name:36} {tally}", flush=True)
        total.merge(tally)
    if waiting:
        sys.exit(f"{waiting} prompts wait for the judge in {args.box / 'judge'}")
    print(f"judged: {total}")
    print("counts:", ", ".join(f"{name} {total.hits[name]:.0f}/{tries}" for name, tries in total.tries.items()))


if __name__ == "__main__":
    main()
