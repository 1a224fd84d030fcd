"""Trains the detector of restatements, and scores it against the labels' `repeats`.

Each project is scored by a detector, and by sentence weights, that never saw it.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from carryforward.distill.rules.weights import Linear, Weights
from carryforward.entries.digest import Statement
from carryforward.metrics.pairs import pairs
from carryforward.metrics.restatements import WEIGHTS, Detector, Restatement, by_rule, choose, doubtful
from training import corpus

WANTED_PRECISION = 0.7  # on the projects that it is fitted to, which flatter it
THRESHOLDS = [step / 50 for step in range(15, 26)]


class Case:
    def __init__(self, series: corpus.Series, labels: Path, weights: Weights) -> None:
        self.name, self._series = series.name, series
        listed = msgspec.json.decode(labels.read_bytes())["repeats"]
        self.repeats = {(repeat["session"], repeat["item"]) for repeat in listed}
        self.pairs = list(pairs(series.history(weights)))
        open_pairs = [pair for pair in self.pairs if by_rule(pair) is None]
        self.rows = [pair.signals for pair in open_pairs]
        self.targets = [self._target(pair.again.statement, pair.earlier.statement) for pair in open_pairs]

    def item(self, statement: Statement) -> str | None:
        return self._series.label(statement.span.quote).item

    def repeat(self, again: Statement) -> tuple[str, str] | None:
        """The labelled repeat that this sentence is."""
        source, item = Path(again.span.source).as_posix(), self.item(again)
        return next((one for one in self.repeats if one[1] == item and source.endswith(f"/{one[0]}")), None)

    def tally(self, found: Sequence[Restatement]) -> Counter[str]:
        """Two findings of one repeat count once."""
        paired = [one for one in found if self.item(one.again) == self.item(one.earlier)]
        right, both = (len({self.repeat(one.again) for one in some} - {None}) for some in (found, paired))
        return Counter(found=len(found), right=right, paired=both, labelled=len(self.repeats))

    def _target(self, again: Statement, earlier: Statement) -> float:
        """Half, where it is a repeat but the labels do not tie it to this earlier sentence."""
        return 0.0 if not self.repeat(again) else 1.0 if self.item(again) == self.item(earlier) else 0.5


def fit(cases: Sequence[Case]) -> Detector:
    """With the lowest threshold at which these projects, pooled, reach the wanted precision."""
    names = list(next(row for case in cases for row in case.rows))
    rows = np.array([[row[name] for name in names] for case in cases for row in case.rows])
    targets = np.array([target for case in cases for target in case.targets])
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        np.vstack([rows, rows]), [1] * len(rows) + [0] * len(rows), np.concatenate([targets, 1 - targets])
    )
    weights = {name: round(float(weight), 3) for name, weight in zip(names, fitted.coef_[0], strict=True)}
    model = Linear(round(float(fitted.intercept_[0]), 3), weights)
    for threshold in THRESHOLDS:
        total = sum((case.tally(choose(case.pairs, Detector(model, threshold))) for case in cases), Counter[str]())
        if total["right"] >= WANTED_PRECISION * total["found"]:
            break
    return Detector(model, threshold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("folds", type=Path, help="the folder that `python -m training --folds-to` wrote")
    parser.add_argument("--write", action="store_true", help="replace the shipped detector")
    args = parser.parse_args()
    cases = [
        Case(
            series,
            args.data / "series" / series.name / "labels.json",
            Weights.parse((args.folds / f"{series.name}.json").read_text(encoding="utf-8")),
        )
        for series in corpus.load(args.data, corpus.load_scorer(args.scorer))
    ]
    report(cases)
    if args.write:
        WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(fit(cases)), indent=1) + b"\n")


def report(cases: Sequence[Case]) -> None:
    total, possible = Counter[str](), Counter[str]()
    for case in cases:
        detector = fit([other for other in cases if other is not case])
        tally = case.tally(choose(case.pairs, detector))
        possible += case.tally(doubtful(case.pairs, detector))
        print(f"{case.name:40} {tally['right']} right of {tally['found']} found, {tally['labelled']} labelled")
        total += tally
    right, found, labelled = total["right"], max(1, total["found"]), total["labelled"]
    print(f"precision {right / found:.3f} ({right}/{found})  recall {right / labelled:.3f} ({right}/{labelled})")
    print(f"with the earlier sentence right too: precision {total['paired'] / found:.3f} ({total['paired']}/{found})")
    print(f"possible repeats, which only the replay lists: {possible['right']} right of {possible['found']}")


if __name__ == "__main__":
    main()
