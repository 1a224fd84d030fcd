"""Fits the extractive curator's weights to rewards.

The curator takes a note to be worth the sum of its lines. So a regression of rewards on each note's summed features
says what each feature is worth, and the weights move that way. They move only a little, since the rewards tell nothing
of lines that no note held.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from carryforward.recall.training.verdict import Comparison, is_held_back, wins

Weights = dict[str, float]

_STEP = 1.0  # the most that a weight moves in one fit
_RIDGE = 0.1  # as a share of the features' mean variance
_SWEEPS = 200


@dataclass(frozen=True)
class Trial:
    """A note, and what came of it."""

    task: str
    features: dict[str, float]
    reward: float


def stepped(weights: Weights, trials: Sequence[Trial]) -> Weights:
    names = sorted({name for trial in trials for name in trial.features})
    columns = [_centred(trials, [trial.features.get(name, 0) for trial in trials]) for name in names]
    worth = _ridge(columns, _centred(trials, _rewards(trials)))
    largest = max(map(abs, worth), default=0) or 1
    moves = zip(names, worth, strict=True)
    return weights | {name: round(weights.get(name, 0) + _STEP * value / largest, 3) for name, value in moves}


def from_records(weights: Weights, trials: Sequence[Trial]) -> tuple[Weights, Comparison]:
    """No task can be run again, so new weights win by telling better which held-back notes were rewarded."""
    fitted, held = ([trial for trial in trials if is_held_back(trial.task) is side] for side in (False, True))
    new = stepped(weights, fitted)
    before, after = _agreement(weights, held), _agreement(new, held)
    return new, Comparison(
        measure="correlation",
        tasks=len({trial.task for trial in fitted}),
        held_back=len(after),
        before=sum(before),
        after=sum(after),
        won=wins(after) and wins([b - a for a, b in zip(before, after, strict=True)]),
    )


def _agreement(weights: Weights, trials: Sequence[Trial]) -> list[float]:
    """Each task's part of the correlation between the notes' scores and their rewards."""
    scores = [_dot((weights.get(name, 0) for name in trial.features), trial.features.values()) for trial in trials]
    parts: dict[str, float] = defaultdict(float)
    standard = (_standard(_centred(trials, values)) for values in (scores, _rewards(trials)))
    for trial, score, reward in zip(trials, *standard, strict=True):
        parts[trial.task] += score * reward / len(trials)
    return list(parts.values())


def _rewards(trials: Sequence[Trial]) -> list[float]:
    """On one scale, whatever the caller's."""
    largest = max((abs(trial.reward) for trial in trials), default=0) or 1
    return [trial.reward / largest for trial in trials]


def _centred(trials: Sequence[Trial], values: Sequence[float]) -> list[float]:
    """Against the task's other notes, so that an easy task earns its note no credit. Lone notes, against each other."""
    by_task: dict[str, list[float]] = defaultdict(list)
    for trial, value in zip(trials, values, strict=True):
        by_task[trial.task].append(value)
    lone = fmean([group[0] for group in by_task.values() if len(group) == 1] or [0])
    means = {task: fmean(group) if len(group) > 1 else lone for task, group in by_task.items()}
    # Rounded, so that the float error of a mean is not taken for a difference.
    return [round(value - means[trial.task], 9) for trial, value in zip(trials, values, strict=True)]


def _standard(values: list[float]) -> list[float]:
    spread = pstdev(values) or 1
    return [value / spread for value in values]


def _ridge(columns: list[list[float]], targets: list[float]) -> list[float]:
    """By coordinate descent. There are a few dozen features, which is no reason to make everyone install NumPy."""
    gram = [[_dot(one, other) for other in columns] for one in columns]
    pulls = [_dot(column, targets) for column in columns]
    penalty = _RIDGE * fmean([row[i] for i, row in enumerate(gram)] or [0]) or 1
    worth = [0.0] * len(columns)
    for _ in range(_SWEEPS):
        for i, row in enumerate(gram):
            worth[i] += (pulls[i] - _dot(row, worth) - penalty * worth[i]) / (row[i] + penalty)
    return worth


def _dot(one: Iterable[float], other: Iterable[float]) -> float:
    return math.fsum(a * b for a, b in zip(one, other, strict=True))
