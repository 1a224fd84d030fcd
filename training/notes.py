"""Fits the extractive curator's weights for lines, and scores each labelled series with weights that never saw it.

The series are replayed as `score.py replay` does. A note succeeds when it quotes an earlier item that the prompt
needed. The labels hold only lasting items, and a hand-over is more than those, so the fit is drawn toward weights
that were set by hand (note_prior.json). Those that it lacks, such as a cause's, are not fitted at all.
"""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from carryforward.recall import finding
from carryforward.recall.notes import assemble
from carryforward.recall.notes.extractive import SHIPPED_WEIGHTS, Extractive
from carryforward.recall.notes.material import Material
from carryforward.recall.notes.note import BUDGET
from carryforward.text import tokens
from training.corpus import load_scorer

Array = NDArray[np.float64]
PRIOR: dict[str, float] = json.loads(Path(__file__).with_name("note_prior.json").read_text(encoding="utf-8"))
_ROOM = 450  # tokens of a note's lines, of which it has few
_PULL = 0.005  # toward the prior
_STEPS, _RATE = 80, 2.0
_FULL = 0.75  # the share of notes that run out of room before they run out of lines


@dataclass
class Need:
    series: str
    material: Material
    wanted: list[set[str]]
    scorer: ModuleType

    def is_met_by(self, text: str) -> bool:
        held = self.scorer.grams(text)
        return any(len(quote & held) >= 0.8 * len(quote) for quote in self.wanted)

    @cached_property
    def table(self) -> tuple[Array, Array, NDArray[np.bool_]]:
        """Each candidate line's features and tokens, and whether it meets the need."""
        rows = Extractive({}).scored(self.material)
        return (
            np.array([[found.get(name, 0.0) for name in PRIOR] for _, _, found in rows]),
            np.array([float(tokens(line.text)) for _, line, _ in rows]),
            np.array([self.is_met_by(line.words) for _, line, _ in rows], dtype=bool),
        )


def replayed(scorer: ModuleType, path: Path) -> Iterator[Need]:
    labels, folder = scorer.Labels(path), scorer.unpacked(path.with_name("sessions.tar.xz"))
    with scorer.fresh(argparse.Namespace(module="carryforward")) as (memory, _):
        waiting: list[Path] = []
        for file in sorted(found for found in folder.rglob("*") if found.is_file()):
            session = file.relative_to(folder).as_posix()
            if needs := [need for need in labels.raw["needs"] if need["session"] == session]:
                memory.ingest(waiting)
                waiting = []
            for need in needs:
                material = finding.material(memory._space, need["prompt"])
                yield Need(path.parent.name, material, labels.said_before(need["items"], session), scorer)
            waiting.append(file)


def fit(needs: Sequence[Need], pull: float = _PULL) -> dict[str, float]:
    """Raises the chance that a line which meets the need is among those that fit into the note."""
    tables = [need.table for need in needs if need.table[2].any() and need.table[1].sum() > _ROOM]
    prior = np.array(list(PRIOR.values()), dtype=float)
    weights, speed, cuts = prior.copy(), np.zeros(len(prior)), [_cut(x @ prior, size) for x, size, _ in tables]
    for _ in range(_STEPS):
        slope = np.zeros(len(prior))
        for number, (x, size, meets) in enumerate(tables):
            taken = 1 / (1 + np.exp(cuts[number] - x @ weights))
            doubt = taken * (1 - taken) * size
            # The cut moves so that the note stays full: one line goes in at the cost of those at the margin.
            cuts[number] += np.clip((taken @ size - _ROOM) / doubt.sum(), -1, 1)
            missed = np.prod(1 - taken[meets])
            slope += missed / (1.1 - missed) * (taken[meets] @ (x[meets] - doubt @ x / doubt.sum()))
        speed = 0.8 * speed + slope / len(tables) - pull * (weights - prior)
        weights += _RATE * speed
    fitted = dict(zip(PRIOR, weights.tolist(), strict=True))
    fitted["line"] -= float(np.quantile([_cut(x @ weights, size) for x, size, _ in tables], 1 - _FULL))
    return {name: round(weight, 2) for name, weight in fitted.items()}


def _cut(scores: Array, sizes: Array) -> float:
    """The score of the first line that there is no room for."""
    order = np.argsort(-scores)
    return float(scores[order[np.searchsorted(np.cumsum(sizes[order]), _ROOM)]])


def report(needs: Sequence[Need], folds: Path) -> None:
    met = note_tokens = episode_tokens = 0
    for series in dict.fromkeys(need.series for need in needs):
        curator = Extractive(Extractive.load().weights | fit([need for need in needs if need.series != series]))
        (folds / "notes").mkdir(exist_ok=True)
        (folds / "notes" / f"{series}.json").write_text(json.dumps(curator.weights), encoding="utf-8")
        notes = [(need, assemble.write(curator, need.material, BUDGET)) for need in needs if need.series == series]
        here = sum(need.is_met_by(note.text[: 4 * BUDGET]) for need, note in notes)
        print(f"  {series:36} {here} of {len(notes)}", flush=True)
        met += here
        note_tokens += sum(tokens(note.text) for _, note in notes)
        episode_tokens += sum(note.episode_tokens for _, note in notes)
    print(f"needs_in_note {met / len(needs):.3f} of {len(needs)}, each series held out")
    print(f"{note_tokens / len(needs):.0f} tokens a note, {note_tokens / episode_tokens:.3f} of their episodes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("folds", type=Path, help="the folder that `python -m training --folds-to` wrote")
    parser.add_argument("--write", action="store_true", help="ship weights that are fitted to every series")
    args = parser.parse_args()
    scorer, needs = load_scorer(args.scorer), []
    for path in sorted(args.data.glob("series/*/labels.json")):
        os.environ["CARRY_SCORING_WEIGHTS"] = str(args.folds / f"{path.parent.name}.json")
        needs += replayed(scorer, path)
    if not needs:
        raise SystemExit(f"No labelled series under {args.data}")
    report(needs, args.folds)
    if args.write:
        weights = Extractive.load().weights | fit(needs)
        SHIPPED_WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
