"""What a curator is given, and what it gives back."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import Protocol

from carryforward.entries.entry import Entry, Ref, without_lines
from carryforward.episodes.episode import Episode, Passage, Source
from carryforward.recall.index import ranking, words
from carryforward.recall.index.documents import entry_text
from carryforward.recall.index.filters import Filters
from carryforward.recall.index.question import Question, ask
from carryforward.recall.index.ranking import Match, Matches
from carryforward.recall.index.reader import IndexReader
from carryforward.recall.truth import Truth
from carryforward.text import printable, shorten

_LEAD = 0.55  # the closeness that makes an episode one of the leads
_BEST_PASSAGE = 0.3  # what it adds to its episode's closeness
# A text bears on the task where it covers this much of it, or has this many of its terms.
_COVERS, _MANY_TERMS = 0.3, 3
_FAMILIAR = 0.5  # where the best texts together cover this much, one term fewer will do
_OF_WORK = 0.5, 0.7  # in place of those two: a record of work has a stray word or two of nearly anything
_BEST_MATCHES, _CLOSEST, _RELATED_TERMS = 12, 5, 60  # matches, episodes, and how many of their terms are taken
MOST_LEADS = 3
_MOST_RUNS = 10
_CANDIDATES = 200
_ALIKE = 0.45  # so close in meaning that no word need be shared
_LONGEST_NAME = 30
_LEAST_KNOWN = 0.3
_JUDGED = 20  # the best matches, by which it is judged whether anything is relevant


@dataclass
class Material:
    task: str
    question: Question
    truth: Truth
    relevant: bool  # false where the matches are only stray words
    matches: list[Match]  # entries and dialogue, best first
    episodes: dict[str, Episode]  # those of the matches, and the leads
    closeness: dict[str, float]  # 0 to 1, by the episode's id
    leads: list[Episode]  # the few that are most like the task, best first
    passages: dict[str, list[Passage]]  # all those of each lead and run, by its id
    runs: list[Episode] = field(default_factory=list)  # the closest that a program added with a reward
    related: dict[str, float] = field(default_factory=dict)  # terms that go with the task's here; they sum to 1
    worked_with: dict[str, float] = field(default_factory=dict)  # the same, from the closest episodes

    def episode_at(self, cited: str) -> str:
        """The id of the episode that holds a span, where it is among these."""
        ref = Ref.parse(cited)
        held = self._by_session.get(ref.name, []) if ref else []
        return next((one.id for one in held if ref and one.ref.first <= ref.first <= one.ref.last), "")

    @cached_property
    def session_closeness(self) -> dict[str, float]:
        """That of its closest episode, by the session's ref."""
        return {
            without_lines(name): self.closeness[name] for name in sorted(self.closeness, key=self.closeness.__getitem__)
        }

    @cached_property
    def sureness(self) -> float:
        """How much of the task one of the best matches covers: most of a pointed question, little of a long request."""
        best = [match.item for match in self.matches[:_JUDGED]]
        return max((self.question.share(words.topic(item.text)) for item in best), default=0.0)

    @cached_property
    def is_only_talk(self) -> bool:
        """Conversations have no outcomes or files to go by, and any sentence of them may hold the answer."""
        return not any(episode.steps for episode in self.episodes.values())

    @cached_property
    def closest(self) -> list[Episode]:
        """The leads, and where there are few, the next best: their files may still be the ones to look at."""
        return sorted(self.episodes.values(), key=lambda one: (-self.closeness[one.id], one.id))[:MOST_LEADS]

    def covers(self, terms: set[str]) -> float:
        """The share of the task, of as much as the history has words for: a young project has few."""
        return self.question.share(terms) / self._known

    @cached_property
    def _known(self) -> float:
        return max(_LEAST_KNOWN, self.question.share({term for one in self.episodes.values() for term in one.terms}))

    def passages_at(self, ref: str) -> list[Passage]:
        """Those of a message that are at hand, which may not be all."""
        return self._passages.get(ref, [])

    @cached_property
    def _passages(self) -> dict[str, list[Passage]]:
        found = defaultdict(list)
        for item in (*(match.item for match in self.matches), *chain(*self.passages.values())):
            if isinstance(item, Passage):
                found[str(item.ref)].append(item)
        return found

    @cached_property
    def names(self) -> dict[str, str]:
        """Who spoke, by ref, where several people did and the transcript names them."""
        people = [item for item in chain(*self._passages.values()) if item.voice is Source.PERSON and item.name]
        return {str(passage.ref): shorten(passage.name, _LONGEST_NAME) for passage in people}

    @cached_property
    def _by_session(self) -> dict[str, list[Episode]]:
        found: dict[str, list[Episode]] = {}
        for episode in self.episodes.values():
            found.setdefault(episode.ref.name, []).append(episode)
        return found


@dataclass
class NoteDraft:
    body: str  # empty where nothing is relevant
    refs: list[str] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)  # best first
    sources: list[str] = field(default_factory=list)  # of lines that no episode holds
    features: dict[str, float] = field(default_factory=dict)


class Curator(Protocol):
    @property
    def name(self) -> str: ...

    def curate(self, material: Material, budget: int) -> NoteDraft:
        """A body of at most `budget` tokens. Raises ModelError where it could not make one."""
        ...


def gather(
    index: IndexReader,
    task: str,
    truth: Truth,
    now: datetime,
    alike: Mapping[int, float] | None = None,
    before: datetime | None = None,
) -> Material:
    """`alike` gives the passages and entries that are closest in meaning, by place, where embeddings are in use."""
    task = printable(task)
    question = ask(task, index.talk, now)
    found = ranking.rank(index, question, lambda _: truth.entries, Filters(), alike or {}, _CANDIDATES)
    found = found.before(before) if before else found
    matches = [
        m for m in found.matches if not isinstance(m.item, Passage) or m.item.voice in (Source.PERSON, Source.AGENT)
    ]
    closeness = _closeness(found, matches)
    episodes = {episode.id: episode for episode, _ in found.episodes}
    episodes |= {episode.id: episode for episode in ranking.episodes_named(index, closeness.keys() - episodes.keys())}
    closest = sorted(episodes.values(), key=lambda episode: (-closeness[episode.id], episode.id))
    leads = [episode for episode in closest[:MOST_LEADS] if closeness[episode.id] >= _LEAD]
    runs = [e for e in closest if e.reward is not None and closeness[e.id] >= _LEAD / 2][:_MOST_RUNS]
    return Material(
        task=task,
        question=question,
        truth=truth,
        relevant=_is_relevant(question, found.matches, leads),
        matches=matches,
        episodes=episodes,
        closeness=closeness,
        leads=leads,
        passages={episode.id: ranking.passages_of(index, episode) for episode in (*leads, *runs)},
        runs=runs,
        related=_related_terms(
            index, question, ((dict.fromkeys(words.topic(m.item.text), 1), m.score) for m in matches[:_BEST_MATCHES])
        ),
        worked_with=_related_terms(index, question, ((e.terms, closeness[e.id] ** 2) for e in closest[:_CLOSEST])),
    )


def _closeness(found: Matches, matches: list[Match]) -> dict[str, float]:
    """An episode is close when it is like the task as a whole, and more so when one passage of it is."""
    passages = [(match.item.episode, match.score) for match in matches if isinstance(match.item, Passage)]
    best = {episode: score / passages[0][1] for episode, score in reversed(passages)}
    whole = {episode.id: share for episode, share in found.episodes}
    scores = {name: whole.get(name, 0) + _BEST_PASSAGE * best.get(name, 0) for name in whole | best}
    top = max(scores.values(), default=0) or 1
    return {name: score / top for name, score in scores.items()}


def _related_terms(
    index: IndexReader, question: Question, texts: Iterable[tuple[dict[str, int], float]]
) -> dict[str, float]:
    """Of texts, each as its terms' counts and its weight. A rule is often worded like the work, not like the task."""
    weights: dict[str, float] = defaultdict(float)
    for counts, weight in texts:
        for term in counts.keys() - question.weights.keys():
            weights[term] += weight * math.log1p(counts[term])
    common = sorted(weights, key=lambda term: (-weights[term], term))[: 3 * _RELATED_TERMS]
    worth = {term: weights[term] * index.talk.rarity(term) ** 2 for term in common if index.talk.frequency(term) > 2}
    best = sorted(worth, key=lambda term: (-worth[term], term))[:_RELATED_TERMS]
    total = sum(worth[term] for term in best)
    return {term: worth[term] / total for term in best if total}


def _is_relevant(question: Question, matches: list[Match], leads: list[Episode]) -> bool:
    """Any history shares a word or two with any task. It takes more than that."""
    items = [match.item for match in matches[:_JUDGED]]
    texts = [entry_text(item) if isinstance(item, Entry) else item.text for item in items]
    held = [words.topic(text) for text in (*texts, *(lead.task for lead in leads))]
    # An entry's key stands for its subject, so one of its words is enough.
    keyed = [terms for item, terms in zip(items, held, strict=False) if isinstance(item, Entry) and item.key]
    covers, needed = _OF_WORK if any(lead.steps for lead in leads) else (_COVERS, _FAMILIAR)
    familiar = question.share(set().union(*held)) >= needed
    return (
        bool(question.speakers and matches)  # it asks about somebody who spoke
        or any(question.share(terms) >= covers for terms in held)
        or any(question.share(terms) >= _COVERS / 3 for terms in keyed)
        or any(len(question.matched(terms)) >= _MANY_TERMS - familiar for terms in held)
        or any(match.likeness >= _ALIKE for match in matches)
    )
