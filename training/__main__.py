"""Trains the shipped weights and, with --folds-to, one file a project from weights that never saw that project."""

import argparse
from pathlib import Path

import msgspec

from carryforward.distill.rules.weights import SHIPPED_WEIGHTS, Weights
from training import corpus
from training.fit import Trainer, folds_of


def write(path: Path, weights: Weights) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(weights), indent=1) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("--folds", type=int, default=4)
    parser.add_argument("--folds-to", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    args = parser.parse_args()
    trainer = Trainer(corpus.load(args.data, corpus.load_scorer(args.scorer)))
    folds = folds_of(trainer.series, args.folds)
    write(args.out, trainer.weights(folds))
    for fold in folds if args.folds_to else ():
        weights = trainer.weights(folds, held_out=fold)
        for name in fold:
            write(args.folds_to / f"{name}.json", weights)


if __name__ == "__main__":
    main()
