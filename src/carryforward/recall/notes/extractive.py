"""The curator that needs no model: it scores each candidate line with a linear model, and quotes the best."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from carryforward.decoding import decode
from carryforward.entries.entry import Entry
from carryforward.errors import CarryError, UnreadableError
from carryforward.recall.notes import runs
from carryforward.recall.notes.features import features
from carryforward.recall.notes.lines import NoteLine, candidates
from carryforward.recall.notes.material import Material, NoteDraft
from carryforward.recall.notes.page import NotePage

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
# Weights that a project has trained and stored may name these.
_NO_LONGER_USED = {"hearsay", "narration", "open_error", "command"}
_BESIDE = 2.5  # how much less a sentence needs, where the note already tells of its piece of work

Scored = tuple[float, NoteLine, dict[str, float]]


@dataclass(frozen=True)
class Extractive:
    weights: dict[str, float]  # by feature; one that is left out counts for nothing
    name: str = "extractive"

    @classmethod
    def load(cls, path: Path = SHIPPED_WEIGHTS) -> Self:
        try:
            weights = msgspec.json.decode(decode(path.read_bytes()), type=dict[str, float])
        except (OSError, ValueError, UnreadableError) as error:
            raise CarryError(f"The curator's weights in {path} cannot be used: {error}") from None
        if unknown := path != SHIPPED_WEIGHTS and weights.keys() - cls.load().weights.keys() - _NO_LONGER_USED:
            raise CarryError(f"{path} weighs features that do not exist: {', '.join(sorted(unknown))}.")
        return cls(weights)

    def scored(self, material: Material) -> list[Scored]:
        """Every candidate with its score and its features, best first. A line needs a score above 0."""
        lines = candidates(material)
        sessions = sorted({line.session for line in lines if "undated" not in line.session}, reverse=True)
        ages = {name: age for age, name in enumerate(sessions)}
        described = [(line, features(line, material, ages)) for line in lines]
        rated = [(self._score(found), line, found) for line, found in described]
        return sorted(rated, key=lambda row: -row[0])

    def curate(self, material: Material, budget: int) -> NoteDraft:
        if not material.relevant:
            return NoteDraft("")
        page = NotePage(material, budget)
        rated = [row for row in self.scored(material) if row[0] > -_BESIDE]
        cut = runs.cut(material, self._score, budget / 2 if rated and rated[0][0] > 0 else budget)
        page.frames, totals = cut.frames, cut.totals
        page.advise()
        for score, line, found in rated:
            if page.is_full:
                break
            if (
                score > 0 or (page.tells_of(line) and ("shared_terms" in found or isinstance(line.item, Entry)))
            ) and page.add(line):
                totals.update(found)
        return page.draft({name: round(total, 3) for name, total in totals.items()})

    def _score(self, found: dict[str, float]) -> float:
        return math.fsum(self.weights.get(name, 0) * value for name, value in found.items())


def own_weights(home: Path, project: str) -> Path:
    """Where the project with this id keeps its own weights, if it has any."""
    return home / "curators" / f"{project}.json"


def of_project(home: Path, project: str) -> Extractive:
    own = own_weights(home, project)
    return Extractive.load(own if own.exists() else SHIPPED_WEIGHTS)
