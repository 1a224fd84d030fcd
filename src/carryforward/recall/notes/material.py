"""What a curator is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from carryforward.index import ranking, words
from carryforward.index.catalog import Catalog
from carryforward.index.documents import entry_text
from carryforward.index.question import Question
from carryforward.index.ranking import Match, Ranking
from carryforward.recall.truth import Truth
from carryforward.records.entry import Entry, Ref
from carryforward.records.episode import Episode, Passage, Voice

K = {"lead": 0.55, "best": 0.3, "cover": 0.3, "mass": 2.0}
MOST_LEADS = 3
_ALIKE = 0.45  # so close in meaning that no word need be shared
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
    passages: dict[str, list[Passage]]  # all those of each lead, by its id

    def episode_at(self, cited: str) -> str:
        """The id of the episode that holds a span, where it is among these."""
        ref = Ref.parse(cited)
        held = self._by_session.get(ref.name, []) if ref else []
        return next((one.id for one in held if ref and one.ref.first <= ref.first <= one.ref.last), "")

    @cached_property
    def _by_session(self) -> dict[str, list[Episode]]:
        found: dict[str, list[Episode]] = {}
        for episode in self.episodes.values():
            found.setdefault(episode.ref.name, []).append(episode)
        return found


@dataclass
class Draft:
    body: str  # empty where nothing is relevant
    refs: list[str] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)  # best first
    sources: list[str] = field(default_factory=list)  # of lines that no episode holds
    features: dict[str, float] = field(default_factory=dict)


class Curator(Protocol):
    @property
    def name(self) -> str: ...

    def curate(self, material: Material, budget: int) -> Draft:
        """A body of at most `budget` tokens. Raises ModelError where it could not make one."""
        ...


def gather(catalog: Catalog, task: str, question: Question, found: Ranking, truth: Truth) -> Material:
    matches = [
        m for m in found.matches if not isinstance(m.item, Passage) or m.item.voice in (Voice.PERSON, Voice.AGENT)
    ]
    closeness = _closeness(found, matches)
    episodes = {episode.id: episode for episode, _ in found.episodes}
    episodes |= {episode.id: episode for episode in ranking.episodes_named(catalog, closeness.keys() - episodes.keys())}
    closest = sorted(episodes.values(), key=lambda episode: (-closeness[episode.id], episode.id))
    leads = [episode for episode in closest[:MOST_LEADS] if closeness[episode.id] >= K["lead"]]
    judged = [match.item for match in found.matches[:_JUDGED]]
    texts = [entry_text(item) if isinstance(item, Entry) else item.text for item in judged]
    texts += [episode.task for episode in leads]
    return Material(
        task=task,
        question=question,
        truth=truth,
        relevant=any(_bears_on(question, text) for text in texts) or any(m.likeness > _ALIKE for m in matches),
        matches=matches,
        episodes=episodes,
        closeness=closeness,
        leads=leads,
        passages={lead.id: ranking.passages_of(catalog, lead) for lead in leads},
    )


def _closeness(found: Ranking, matches: list[Match]) -> dict[str, float]:
    """An episode is close when it is like the task as a whole, and more so when one passage of it is."""
    best: dict[str, float] = {}
    for match in matches:
        if isinstance(match.item, Passage):
            best.setdefault(match.item.episode, match.score / matches[0].score)
    whole = {episode.id: share for episode, share in found.episodes}
    scores = {name: whole.get(name, 0) + K["best"] * best.get(name, 0) for name in whole | best}
    top = max(scores.values(), default=0) or 1
    return {name: score / top for name, score in scores.items()}


def _bears_on(question: Question, text: str) -> bool:
    matched = [term for term in question.matched(set(words.terms_of(text))) if words.is_topical(term)]
    mass = sum(question.weights[term] * question.rarities[term] for term in matched)
    return len(matched) >= 2 or mass >= K["cover"] * question.mass > 0
