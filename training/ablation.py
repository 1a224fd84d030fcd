"""What each family of signals adds: the brief's figures by folds, trained again without that family."""

import argparse
from pathlib import Path

from training import corpus, measure
from training.fit import Trainer, folds_of

FAMILIES = {
    "all signals": (),
    "without wording": ("wording", "word"),
    "without single words": ("word",),
    "without shape and place": ("shape", "form", "place", "before", "after", "turn"),
    "without the response": ("response",),
    "without loudness": ("loudness",),
    "without recurrence": ("recurrence",),
    "without dependence and age": ("dependence", "state"),
    "without written examples": ("examples",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("--folds", type=int, default=4)
    args = parser.parse_args()
    series = corpus.load(args.data, corpus.load_scorer(args.scorer))
    folds = folds_of(series, args.folds)
    for name, without in FAMILIES.items():
        trainer, by_value, by_salience = Trainer(series, without), measure.Figures(), measure.Figures()
        for fold in folds:
            weights = trainer.weights(folds, held_out=fold)
            for one in (one for one in series if one.name in fold):
                entries = measure.entries_of(one, weights)
                by_value.add(one, entries)
                by_salience.add(one, entries, measure.loudest)
        print(f"{name:28}{by_value}", flush=True)
        if not without:
            print(f"{'ranked by salience':28}{by_salience}", flush=True)


if __name__ == "__main__":
    main()
