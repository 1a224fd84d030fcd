"""The curator that needs no model: it scores each candidate line with a linear model, and quotes the best."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import msgspec

from carryforward.recall.notes import layout, runs
from carryforward.recall.notes.features import features
from carryforward.recall.notes.layout import Frame
from carryforward.recall.notes.lines import Line, Role, candidates, placed
from carryforward.recall.notes.material import Draft, Material
from carryforward.records.entry import Entry
from carryforward.records.errors import CarryError
from carryforward.text import tokens

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
_FOR_FRAMES, _FOR_MORE_FRAMES = 0.16, 0.1  # of the budget: for the advice and one frame, and for those with others
_SAME = 0.8  # the share of a line's terms that another has, where it adds nothing
_MOST_OF_A_MESSAGE = 6
_SHORTEST_LINE, _LONGEST_HEADING = 24, 12  # tokens
_FRAMED = 0.85  # the closeness that earns a frame

Scored = tuple[float, Line, dict[str, float]]


@dataclass(frozen=True)
class Extractive:
    weights: dict[str, float]  # by feature; one that is left out counts for nothing
    name: str = "extractive"

    @classmethod
    def load(cls, path: Path = SHIPPED_WEIGHTS) -> Self:
        try:
            data = path.read_bytes()
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            weights = msgspec.json.decode(text, type=dict[str, float])
        except (OSError, ValueError) as error:
            raise CarryError(f"The curator's weights in {path} cannot be used: {error}") from None
        if unknown := path != SHIPPED_WEIGHTS and weights.keys() - cls.load().weights.keys():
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

    def curate(self, material: Material, budget: int) -> Draft:
        if not material.relevant:
            return Draft("")
        page = _Page(material, budget)
        rated = [row for row in self.scored(material) if row[0] > 0]
        cut = runs.cut(material, self._score, budget / 2 if rated else budget)
        page.frames, totals = cut.frames, cut.totals
        page.frame_leads()
        for _, line, found in rated:
            if page.room < _SHORTEST_LINE:
                break
            if page.add(line):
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


class _Page:
    """A note as it fills up."""

    def __init__(self, material: Material, budget: int) -> None:
        self.material, self.budget = material, budget
        self.room, self.is_measured = budget, False
        self.frames: list[Frame] = []
        self.to_do: list[str] = []
        self.lines: list[Line] = []

    def frame_leads(self) -> None:
        withheld, taken = self.material.truth.withheld, tokens(self._body())
        advice = [line for line in layout.advice(self.material) if not withheld(line)]
        for lead in self.material.leads:
            made = layout.frame(lead, self.material)
            made.opening, made.closing = ([t for t in part if not withheld(t)] for part in (made.opening, made.closing))
            most = taken + self.budget * (_FOR_MORE_FRAMES if self.to_do else _FOR_FRAMES)
            # Talk with no work in it has no story to frame, and programs' runs are framed already.
            if lead.steps and lead.reward is None and tokens(layout.body([], [*self.frames, made], advice)) <= most:
                if not self.to_do or self.material.closeness[lead.id] >= _FRAMED:
                    self.frames.append(made)
                self.to_do = advice
        self._measure()

    def add(self, line: Line) -> bool:
        if tokens(line.words) > self.room:
            self._measure()
        beside = [other for other in self.lines if other.ref == line.ref]
        if len(beside) >= _MOST_OF_A_MESSAGE or tokens(line.words) > self.room:
            return False
        if line.role is not Role.HOLDS and any(line.words in made.heading for made in self.frames):
            return False
        if self._widened(line, beside):
            return True
        if beside and line.quote and not (line := _without(line, beside)).quote:
            return False
        if not line.terms or any(len(line.terms & other.terms) >= _SAME * len(line.terms) for other in self.lines):
            return False
        if self.material.truth.withheld(line.words):
            return False
        self.lines.append(placed(line, self.material))
        self.room -= tokens(line.text) + _LONGEST_HEADING
        self.is_measured = False
        if self.room < _SHORTEST_LINE and self._measure() < 0:
            self.lines.pop()
            self.is_measured = False
            self._measure()
            return False
        return True

    def _widened(self, line: Line, beside: list[Line]) -> bool:
        """A turn takes the place of a passing entry that was cut from it, so that it is read whole."""
        inside = [one for one in beside if one.label == line.label and one.quote and one.quote in line.quote]
        if not inside or tokens(line.text) > self._measure() or self.material.truth.withheld(line.words):
            return False
        line = placed(line, self.material)
        self.lines = [line if one is inside[0] else one for one in self.lines if one is inside[0] or one not in inside]
        self.is_measured = False
        self._measure()
        return True

    def _measure(self) -> int:
        """Laying the note out takes time, so until it is nearly full `room` is only the least that is left."""
        if not self.is_measured:
            self.room, self.is_measured = self.budget - tokens(self._body()), True
        return self.room

    def draft(self, totals: dict[str, float]) -> Draft:
        drawn_on = [made.episode for made in self.frames] + (self.material.leads if self.to_do else [])
        used = dict.fromkeys([episode.id for episode in drawn_on] + [line.episode for line in self.lines])
        episodes = [self.material.episodes[name] for name in used if name in self.material.episodes]
        episodes.sort(key=lambda episode: -self.material.closeness.get(episode.id, 0))
        sources = [line.item.provenance[0].source for line in self.lines if isinstance(line.item, Entry)]
        refs = [str(made.episode.ref) for made in self.frames] + [line.ref for line in self.lines]
        return Draft(self._body(), refs, episodes, sources, totals)

    def _body(self) -> str:
        return layout.body(self.lines, self.frames, self.to_do)


def _without(line: Line, others: list[Line]) -> Line:
    """A passage leaves out the sentence that an entry's line already gives."""
    quote = line.quote
    for other in others:
        if other.quote:
            quote = quote.replace(other.quote, "…")
    return replace(line, quote=quote.strip("… "))
