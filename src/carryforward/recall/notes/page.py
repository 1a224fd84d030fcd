"""A note as it fills up: which frames and lines still fit its budget, and add something."""

from collections import Counter
from dataclasses import replace

from carryforward.entries.entry import Entry
from carryforward.recall.notes import layout
from carryforward.recall.notes.layout import Frame
from carryforward.recall.notes.lines import LineRole, NoteLine, placed
from carryforward.recall.notes.material import Material, NoteDraft
from carryforward.text import tokens
from carryforward.text.likeness import share

_FOR_ADVICE = 0.3  # of the budget
_SAME = 0.8  # the share of a line's terms that another has, where it adds nothing
_MOST_OF_A_MESSAGE = 6
_SHORTEST_LINE, _LONGEST_HEADING = 24, 45  # tokens
_BEARS = 0.12  # the share of the task that a rule must cover
_MOST_RULES, _MOST_WORKS, _MOST_OF_A_WORK = 3, 3, 6


class NotePage:
    def __init__(self, material: Material, budget: int) -> None:
        self.material, self.budget = material, budget
        self.room, self.is_measured = budget, False
        self.frames: list[Frame] = []
        self.to_do: list[str] = []
        self.lines: list[NoteLine] = []

    @property
    def is_full(self) -> bool:
        return self.room < _SHORTEST_LINE

    def advise(self) -> None:
        """Talk with no work in it has no files, and programs' runs are told by their steps."""
        if any(lead.steps and lead.reward is None for lead in self.material.leads):
            advice = [line for line in layout.advice(self.material) if not self.material.truth.withheld(line)]
            self.to_do = advice if tokens(layout.body([], [], advice)) <= self.budget * _FOR_ADVICE else []
        self._measure()

    def tells_of(self, line: NoteLine) -> bool:
        told = (one.work for one in self.lines if one.role is not LineRole.HOLDS)
        return line.role is not LineRole.HOLDS and not self.material.is_only_talk and line.work in told

    def _has_no_place(self, line: NoteLine) -> bool:
        """A few rules and a few pieces of work help. More would bury them."""
        if self.material.is_only_talk:
            return False
        if line.role is LineRole.HOLDS:
            # Those that matter whatever the task are the brief's to give.
            is_beside_the_point = self.material.covers(line.terms) < _BEARS
            return is_beside_the_point or sum(one.role is LineRole.HOLDS for one in self.lines) >= _MOST_RULES
        works = Counter(one.work for one in self.lines if one.role is not LineRole.HOLDS)
        return works[line.work] >= _MOST_OF_A_WORK or (line.work not in works and len(works) >= _MOST_WORKS)

    def add(self, line: NoteLine) -> bool:
        if tokens(line.words) > self.room:
            self._measure()
        beside = [other for other in self.lines if other.ref == line.ref]
        if len(beside) >= _MOST_OF_A_MESSAGE or tokens(line.words) > self.room:
            return False
        if self._has_no_place(line) or any(line.words in made.heading for made in self.frames):
            return False
        if self._widened(line, beside):
            return True
        if beside and line.quote and not (line := _without(line, beside)).quote:
            return False
        if not line.terms or any(share(line.terms, other.terms) >= _SAME for other in self.lines):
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

    def _widened(self, line: NoteLine, beside: list[NoteLine]) -> bool:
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

    def draft(self, totals: dict[str, float]) -> NoteDraft:
        drawn_on = [made.episode for made in self.frames] + (self.material.closest if self.to_do else [])
        used = dict.fromkeys([episode.id for episode in drawn_on] + [line.episode for line in self.lines])
        episodes = [self.material.episodes[name] for name in used if name in self.material.episodes]
        episodes.sort(key=lambda episode: -self.material.closeness.get(episode.id, 0))
        sources = [line.item.provenance[0].source for line in self.lines if isinstance(line.item, Entry)]
        refs = [str(made.episode.ref) for made in self.frames] + [line.ref for line in self.lines]
        return NoteDraft(self._body(), refs, episodes, sources, totals)

    def _body(self) -> str:
        return layout.body(self.lines, self.frames, self.to_do, by_work=not self.material.is_only_talk)


def _without(line: NoteLine, others: list[NoteLine]) -> NoteLine:
    """A passage leaves out the sentence that an entry's line already gives."""
    quote = line.quote
    for other in others:
        if other.quote:
            quote = quote.replace(other.quote, "…")
    return replace(line, quote=quote.strip("… "))
