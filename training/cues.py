"""Trains the cue's weights on the labelled series and, with --folds-to, one file a project that never saw it.

First which entry fits a prompt best, then whether even that one is worth saying. Each project's entries come from the
scoring weights in the folds folder, which never saw it, so that carry values are as good as they are for a stranger.
"""

import argparse
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from carryforward.distill.rules.weights import Linear, Weights
from carryforward.distill.settling import by_the_rules
from carryforward.entries.history import History
from carryforward.hook.matching import MOST_CUES, Topic
from carryforward.hook.prompts import typed
from carryforward.hook.words import keys
from carryforward.recall import brief, cue
from carryforward.recall.common_words import COMMON
from carryforward.recall.cue_index import BEFORE, OWN, REPLY, SHIPPED_WEIGHTS, TURN, CueIndex, CueWeights, crowd
from training import corpus

PLACES, PROMPT = (OWN, TURN, BEFORE, REPLY), ("words", "familiar")
STANDING = ("carry value", "newness", "open_loop")
LEXICAL = slice(len(PLACES) + 1)  # the columns that depend on the prompt
NEED, REPEAT, QUIET, FOREIGN = "needs", "repeats", "quiet", "foreign"
SILENT = 0.87  # the share of quiet prompts that the threshold is set to leave alone
FOLLOWING = 0.5  # in log-odds: how much less a second or third entry needs
USUAL_CASES = 25  # a project with more counts for no more
PENALTY = 400.0  # high, since only a few hundred cases teach the ranking
REPEAT_WORTH = 0.1  # against a need, whose prompt is known


@dataclass
class Prompt:
    signals: list[float]
    pairs: np.ndarray  # a row for each entry that it could cue
    wanted: np.ndarray


@dataclass
class Case:
    project: str
    kind: str
    briefed: bool  # the brief already had what was wanted
    crowd: float
    prompts: list[Prompt]  # a repeat is pre-empted at any of the prompts before it


def cases_of(series: corpus.Series, labels: dict, weights: Weights, foreign: list[str]) -> Iterator[Case]:
    """As the replay asks them: each session's prompts, of the sessions before it."""
    digests = []
    for extraction in series.extractions:
        source = Path(extraction.transcript.source).as_posix()
        here = [
            (kind, case) for kind in (NEED, REPEAT, QUIET) for case in labels[kind] if source.endswith(case["session"])
        ]
        if here:
            here.append((FOREIGN, {"prompt": foreign[len(digests) % len(foreign)]}))
            yield from _asked(series, History(digests), weights, here)
        digests.append(extraction.digest(weights))


def _asked(series: corpus.Series, history: History, weights: Weights, here: list) -> Iterator[Case]:
    entries = by_the_rules(history, weights, datetime.now(UTC))
    item = {entry.id: series.label(entry.provenance[0].quote).item for entry in entries}
    briefed = {entry.id for entry in brief.build(entries, brief.BriefSettings(), ()).items}
    # With the rules' guesses too: they are never cued, but stand in for the many entries that a model keeps.
    cueable = [entry for entry in entries if cue.can_be_given(entry) and entry.stands_alone]
    index = CueIndex(cueable, history)
    known = index.word_rows({})
    rest = [(item[e.id], index.words_of(e), index.standing(e)) for e in cueable if e.id not in briefed]

    def prompt(text: str, wanted: set[str]) -> Prompt:
        said = set(keys(typed(text)))
        topic, rows, hits = Topic(known, said), [], []
        telling = said - COMMON
        for name, words, standing in rest:
            if (shared := said & words[OWN].keys()) and any(telling & found.keys() for found in words.values()):
                sums = [sum(words[place].get(word, 0) for word in said) / topic.length for place in PLACES]
                rows.append([*sums, math.log1p(len(shared)), *(standing.get(signal, 0) for signal in STANDING)])
                hits.append(name in wanted)
        return Prompt([topic.signals[name] for name in PROMPT], np.array(rows), np.array(hits, bool))

    for kind, case in here:
        wanted = {case["item"]} if kind == REPEAT else set(case.get("items", ()))
        prompts = [prompt(text, wanted) for text in (case["prompts"] if kind == REPEAT else [case["prompt"]])]
        yield Case(series.name, kind, any(item[name] in wanted for name in briefed), crowd(len(cueable)), prompts)


def fit_ranking(cases: Sequence[Case]) -> np.ndarray:
    """A softmax over each prompt's entries, which should put a wanted one first at some prompt of each case."""
    bags = [(case, found) for case in cases if (found := [one for one in case.prompts if one.wanted.any()])]
    sizes = Counter((case.project, case.kind) for case, _ in bags)
    worth = np.array(
        [min(1, USUAL_CASES / sizes[c.project, c.kind]) * (1 if c.kind == NEED else REPEAT_WORTH) for c, _ in bags]
    )
    prompts = [one for _, found in bags for one in found]
    bag = np.repeat(range(len(bags)), [len(found) for _, found in bags])
    group = np.repeat(range(len(prompts)), [len(one.wanted) for one in prompts])
    pairs, wanted = np.vstack([one.pairs for one in prompts]), np.concatenate([one.wanted for one in prompts])
    spread = pairs.std(0)
    pairs = (pairs - pairs.mean(0)) / spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(pairs @ weights)
        chances = odds / np.bincount(group, odds)[group]
        right = np.bincount(group, chances * wanted)
        in_bag = np.bincount(bag, right)
        slope = -pairs.T @ ((worth / in_bag)[bag][group] * chances * (wanted - right[group]))
        return PENALTY * weights @ weights - worth @ np.log(in_bag), slope + 2 * PENALTY * weights

    start, positive = np.zeros(len(spread)), [(0, None)] * len(PLACES) + [(None, None)] * (1 + len(STANDING))
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=positive).x / spread


def _fit_of_best(prompt: Prompt, ranking: np.ndarray) -> float:
    return prompt.pairs[np.argmax(prompt.pairs @ ranking), LEXICAL] @ ranking[LEXICAL] if len(prompt.wanted) else -99


def _threshold(quiet: Sequence[Case], ranking: np.ndarray, leaning: Sequence[float]) -> tuple[float, float]:
    """How much louder a quiet prompt gets with the number of entries, and the limit that most then stay under."""
    prompts, crowds = [case.prompts[0] for case in quiet], np.array([case.crowd for case in quiet])
    loudness = np.array([_fit_of_best(one, ranking) + np.dot(leaning, one.signals) for one in prompts])
    heard = [bool(len(one.wanted)) for one in prompts]
    crowding = np.polyfit(crowds[heard], loudness[heard], 1)[0]
    return round(float(crowding), 3), round(float(np.quantile(loudness - crowding * crowds, SILENT)), 3)


def fit(cases: Sequence[Case]) -> CueWeights:
    ranking, rows, targets, worth = fit_ranking(cases), [], [], []
    for case in cases:
        for one in (one for one in case.prompts if len(one.wanted)):
            fits = one.pairs @ ranking
            hit = one.wanted[np.argsort(-fits)[:MOST_CUES]].any()
            if hit or case.kind != REPEAT:
                rows.append([_fit_of_best(one, ranking), *one.signals])
                targets.append(case.kind in (NEED, REPEAT))
                worth.append({NEED: 2 if hit else 0.5, REPEAT: 0.7, FOREIGN: 0.5}.get(case.kind, 1))
    scale, *leaning = LogisticRegression(C=10).fit(rows, targets, sample_weight=worth).coef_[0]
    ranking *= scale
    crowding, least = _threshold([case for case in cases if case.kind == QUIET], ranking, leaning)
    own, turn, before, reply, triggers, *standing = (round(float(weight), 3) for weight in ranking)
    prompt = {name: round(float(weight), 3) for name, weight in zip(PROMPT, leaning, strict=True)}
    return CueWeights(
        places={OWN: own, TURN: turn, BEFORE: before, REPLY: reply},
        standing=Linear(weights=dict(zip(STANDING, standing, strict=True))),
        cueing={"triggers": triggers, "prompt": prompt, "least": least, "least_to_follow": round(least - FOLLOWING, 3)},
        crowding=crowding,
    )


def load(data: Path, scorer: Path, folds: Path) -> list[Case]:
    """Another project's prompts stand in for those that have nothing to do with this one."""
    labels = {path.parent: msgspec.json.decode(path.read_bytes()) for path in sorted(data.glob("series/*/labels.json"))}
    cases: list[Case] = []
    for folder, own in labels.items():
        foreign = [case["prompt"] for other in labels.values() if other is not own for case in other[NEED][:3]]
        weights = Weights.parse((folds / f"{folder.name}.json").read_text(encoding="utf-8"))
        cases += cases_of(corpus.Series(folder, corpus.load_scorer(scorer)), own, weights, foreign)
    return cases


def write(path: Path, weights: CueWeights) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("folds", type=Path, help="the folder that `python -m training --folds-to` wrote")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    args = parser.parse_args()
    cases = load(args.data, args.scorer, args.folds)
    write(args.out, fit(cases))
    for name in {case.project for case in cases}:
        write(args.folds / "cues" / f"{name}.json", fit([case for case in cases if case.project != name]))


if __name__ == "__main__":
    main()
