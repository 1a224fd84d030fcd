"""Fits the three models to some of the series."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from carryforward.distill.rules import signals
from carryforward.distill.rules.grouping import strongest_first
from carryforward.distill.rules.likeness import Likeness
from carryforward.distill.rules.signals import Signals
from carryforward.distill.rules.weights import Linear, Weights
from carryforward.kinds import Authority
from training import corpus
from training.corpus import Label, Series

# What each label and grade is worth, as a share of the most.
LASTS_BY_VALUE = {0: 0.0, 3: 0.5, 4: 0.8, 5: 1.0}
BY_GRADE = {0: 0.0, 2: 0.2, 3: 0.45, 4: 0.8, 5: 1.0}
# A word gets a weight only if it is nobody's own: used in this many projects, or in this many written examples.
LEAST_PROJECTS, LEAST_EXAMPLES = 5, 3
EXAMPLE_WEIGHT = 0.2
# How far the grade of a sentence by itself counts beside its label.
GRADE_IN_LASTING = 0.35
# A line that only looks like a rule, or no longer holds, does more harm than an idle one.
MISLEADING_WEIGHT = 3
TRAP = "trap"
USUAL_SENTENCES = 500
LEAST_WORD_WEIGHT = 0.02
IS_EXAMPLE = "example"  # takes up the examples' different base rate, and is not shipped


@dataclass
class Rows:
    signals: list[Signals]
    targets: list[float]
    weights: list[float]

    @classmethod
    def empty(cls) -> "Rows":
        return cls([], [], [])

    def add(self, rows: Sequence[tuple[Signals, float]], weight: float | None = None) -> None:
        """By default a talkative project counts for more than a quiet one, but not in proportion."""
        self.signals += [found for found, _ in rows]
        self.targets += [target for _, target in rows]
        self.weights += [weight or (USUAL_SENTENCES / max(1, len(rows))) ** 0.5] * len(rows)


class Trainer:
    def __init__(self, series: Sequence[Series]) -> None:
        self.series = list(series)
        self._sentence_models = cache(self._fit_sentence_models)

    def weights(self, folds: Sequence[frozenset[str]], held_out: frozenset[str] = frozenset()) -> Weights:
        """Weights that never saw `held_out`. `same` learns from sentence scores that are held out in turn."""
        seen = [
            (series, Likeness(strongest_first(series.history(self._sentence_models(held_out | fold)).statements)))
            for fold in folds
            for series in self.series
            if series.name in fold - held_out
        ]
        same = self._fit(_pair_rows(seen), strength=10)
        first = self._sentence_models(held_out)
        return Weights(same=same, report=first.report, said=first.said)

    def _fit_sentence_models(self, held_out: frozenset[str]) -> Weights:
        said, report = Rows.empty(), Rows.empty()
        projects_with: Counter[str] = Counter()
        for series in (series for series in self.series if series.name not in held_out):
            labelled = [(draft, series.label(draft.candidate.sentence.text)) for draft in series.drafts]
            by_person = [(draft.signals, label) for draft, label in labelled if draft.authority is not Authority.AGENT]
            by_agent = [(draft.signals, label) for draft, label in labelled if draft.authority is Authority.AGENT]
            traps = [(found, label) for found, label in by_person if label.item == TRAP] * (MISLEADING_WEIGHT - 1)
            said.add([(found, _lasts(label)) for found, label in by_person + traps])
            report.add([(found, float(label.value > 0)) for found, label in by_agent])
            projects_with.update({name for found, _ in by_person for name in found})
        words = {name for name, projects in projects_with.items() if projects >= LEAST_PROJECTS}
        said.add(_examples(), EXAMPLE_WEIGHT)
        times = Counter(name for found, _ in _examples() for name in found)
        words |= {name for name, number in times.items() if number >= LEAST_EXAMPLES}
        return Weights(same=Linear(), report=self._fit(report, 0.2), said=self._fit(said, 0.2, words))

    def _fit(self, rows: Rows, strength: float = 1.0, words: Collection[str] = ()) -> Linear:
        """Logistic regression to targets between 0 and 1: each row counts partly as a yes and partly as a no."""
        vectorizer = DictVectorizer()
        matrix = vectorizer.fit_transform(rows.signals).tocsc()
        columns = [
            column
            for column, name in enumerate(vectorizer.feature_names_)
            if not name.startswith("word:") or name in words
        ]
        matrix = matrix[:, columns].tocsr()
        targets, weights = np.array(rows.targets), np.array(rows.weights)
        yes, no = targets > 0, targets < 1
        model = LogisticRegression(C=strength, solver="liblinear", intercept_scaling=10, random_state=0).fit(
            sparse.vstack([matrix[yes], matrix[no]]),
            [1] * yes.sum() + [0] * no.sum(),
            sample_weight=np.concatenate([(weights * targets)[yes], (weights * (1 - targets))[no]]),
        )
        fitted = {
            vectorizer.feature_names_[column]: round(float(w), 3)
            for column, w in zip(columns, model.coef_[0], strict=True)
        }
        fitted.pop(IS_EXAMPLE, None)
        kept = {name: w for name, w in fitted.items() if not name.startswith("word:") or abs(w) >= LEAST_WORD_WEIGHT}
        return Linear(round(float(model.intercept_[0]), 3), kept)


def _lasts(label: Label) -> float:
    if label.item == TRAP:
        return 0.0
    return (1 - GRADE_IN_LASTING) * LASTS_BY_VALUE[label.value] + GRADE_IN_LASTING * BY_GRADE[label.grade]


@cache
def _examples() -> list[tuple[Signals, float]]:
    return [(signals.of_text(text) | {IS_EXAMPLE: 3.0}, BY_GRADE[grade]) for grade, text in corpus.examples()]


def _pair_rows(seen: Sequence[tuple[Series, Likeness]]) -> Rows:
    rows = Rows.empty()
    for series, likeness in seen:
        labels = [series.label(statement.span.quote) for statement in likeness.statements]
        pairs = [
            (likeness.pair(number, other, overlap), float(label.item == labels[other].item))
            for number, label in enumerate(labels)
            for other, overlap in (likeness.neighbours(number).items() if label.value else ())
            if labels[other].value
        ]
        rows.add(pairs, 1.0)
    return rows


def folds_of(series: Sequence[Series], count: int) -> list[frozenset[str]]:
    return [frozenset(one.name for one in series[start::count]) for start in range(count)]
