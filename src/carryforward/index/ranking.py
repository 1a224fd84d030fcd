"""Ranks passages, entries and episodes for a question."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from tantivy import Document, Query

from carryforward.index import shelf, words
from carryforward.index.catalog import Catalog
from carryforward.index.question import Question
from carryforward.index.shelf import FAR, NEAR, TEXT, Filters, Shelf, Shelves
from carryforward.records.entry import Entry
from carryforward.records.episode import Episode, Passage, Voice

K = {
    "near": 0.6,
    "far": 0.5,
    "k1": 5.0,
    "b": 0.9,
    "episode": 0.5,
    "speaker": 0.6,
    "period": 1.5,
    "length": 0.2,
    "when": 0.4,
    "asks": 0.15,
    "output": 0.5,
    "own": 0.0,
    "context": 0.85,
    "meaning": 0.4,
    "half": 10,
    "alike": 0.2,
}
_CANDIDATES = 300
_EPISODES = 60
_CROWDED = 0.8
# People tell of a thing in the days after it.
_TOLD_WITHIN = timedelta(days=7)
_ASKS_WHEN = re.compile(r"\W{0,4}(?:when|how long|(?:what|which) (?:day|date|month|year))\b", re.IGNORECASE)
_TELLS_WHEN = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:last|next|this) (?:night|week|month|year|summer|winter)|years|months|(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_PASSAGE, _EPISODE = msgspec.json.Decoder(Passage), msgspec.json.Decoder(Episode)


@dataclass
class Match:
    item: Passage | Entry
    score: float
    likeness: float = 0.0  # in meaning, where embeddings are in use


@dataclass
class Ranking:
    """Best first."""

    matches: list[Match]
    episodes: list[tuple[Episode, float]]  # each with its score, as a share of the best one's


def rank(
    catalog: Catalog,
    question: Question,
    entries: Mapping[str, Entry],
    filters: Filters,
    alike: Mapping[str, float],
    most: int = 0,
) -> Ranking:
    """`alike` gives the passages and entries that are closest in meaning, by id, where embeddings are in use."""
    episodes = _episodes(catalog, question)
    conditions = shelf.conditions(filters)
    talk = catalog.shelves[Shelves.TALK]
    query = shelf.narrowed(question.query({TEXT: 1, NEAR: K["near"], FAR: K["far"]}), *conditions)
    found = _decoded(_spread(talk, query, max(most, _CANDIDATES)), entries)
    if alike:
        close = talk.best(shelf.narrowed(shelf.any_of("key", alike), *conditions), len(alike))
        found = _fused(found, _decoded(close, entries), alike)
    query = shelf.narrowed(question.query({TEXT: K["output"]}), *conditions)
    found += _decoded(catalog.shelves[Shelves.OUTPUT].best(query, max(most, _CANDIDATES // 5)), entries)
    shares = {episode.id: share for episode, share in episodes}
    for match in found:
        if isinstance(item := match.item, Passage):
            match.score *= _fit(item, question) * (1 + K["episode"] * shares.get(item.episode, 0))
        else:
            match.score *= _timely(item.said, question)
    return Ranking(sorted(found, key=lambda match: (-match.score, match.item.id)), episodes)


def episodes_named(catalog: Catalog, ids: set[str]) -> list[Episode]:
    return [_EPISODE.decode(found["body"][0]) for found in catalog.shelves[Shelves.EPISODES].holding("episode", ids)]


def passages_of(catalog: Catalog, episode: Episode) -> list[Passage]:
    """Its dialogue and its tool calls, in order."""
    shelves = [catalog.shelves[name] for name in (Shelves.TALK, Shelves.OUTPUT)]
    found = [_PASSAGE.decode(card["body"][0]) for one in shelves for card in one.holding("episode", [episode.id])]
    return sorted(found, key=lambda passage: passage.position)


def every_text(catalog: Catalog, entries: Mapping[str, Entry]) -> dict[str, str]:
    """What is worth embedding, by id."""
    talk = catalog.shelves[Shelves.TALK]
    items = [match.item for match in _decoded(talk.best(Query.all_query(), len(talk)), entries)]
    return {item.id: item.text for item in items if isinstance(item, Entry) or not item.code}


def _spread(talk: Shelf, query: Query, most: int) -> list[tuple[float, Document]]:
    """Where one session takes nearly every place, the others get a search of their own."""
    found = talk.best(query, most)
    for owner, places in Counter(card["owner"][0] for _, card in found).most_common(1):
        if places > _CROWDED * most:
            others = talk.best(shelf.without(query, owner), most // 2)
            return [(score, card) for score, card in found if card["owner"][0] == owner] + others
    return found


def _decoded(found: list[tuple[float, Document]], entries: Mapping[str, Entry]) -> list[Match]:
    """An entry's card holds only its id: its status is read from the store."""
    bodies = [(score, card["body"][0]) for score, card in found]
    items = [(score, _PASSAGE.decode(b) if b.startswith(b"{") else entries.get(b.decode())) for score, b in bodies]
    return [Match(item, score) for score, item in items if item]


def _fused(by_words: list[Match], by_meaning: list[Match], alike: Mapping[str, float]) -> list[Match]:
    """A place in the ranks of meaning earns a share of the best score for words."""
    top = by_words[0].score if by_words else 1
    fused = {match.item.id: match for match in by_words}
    for place, match in enumerate(sorted(by_meaning, key=lambda match: -alike[match.item.id])):
        if alike[match.item.id] >= K["alike"]:
            known = fused.setdefault(match.item.id, Match(match.item, 0))
            known.score += top * K["meaning"] * K["half"] / (K["half"] + place)
            known.likeness = alike[match.item.id]
    return list(fused.values())


def _episodes(catalog: Catalog, question: Question) -> list[tuple[Episode, float]]:
    """BM25 again over tantivy's best, because in a text as long as an episode a term's tenth use still tells."""
    held = catalog.shelves[Shelves.EPISODES]
    found = [_EPISODE.decode(card["body"][0]) for _, card in held.best(question.query({TEXT: 1}), _EPISODES)]
    usual = sum(episode.length for episode in found) / max(1, len(found)) or 1
    worth = {term: weight * held.rarity(term) for term, weight in question.weights.items()}
    scores = []
    for episode in found:
        damping = K["k1"] * (1 - K["b"] + K["b"] * episode.length / usual)
        uses = ((term, question.uses(term, episode.terms)) for term in worth)
        scores.append(sum(worth[term] * n / (n + damping) for term, n in uses) * _timely(episode.time, question))
    best = max(scores, default=0) or 1
    shares = zip(found, (score / best for score in scores), strict=True)
    return sorted(shares, key=lambda pair: (-pair[1], pair[0].id))


def _fit(passage: Passage, question: Question) -> float:
    """How far it is the kind of passage that would answer, whatever its words."""
    fit = _timely(passage.time, question)
    if passage.voice in (Voice.TOOL, Voice.MACHINE):
        return fit
    # BM25 favours short texts, and in dialogue the shortest are acknowledgements.
    fit *= math.pow(len(passage.text.encode()) / 200, K["length"])
    own = question.share(set(words.terms_of(passage.text)) - question.speakers)
    fit *= (1 + K["own"] * own) if own else K["context"]
    if question.speakers and not question.speakers.isdisjoint(words.terms_of(passage.name)):
        fit *= 1 + K["speaker"]
    if _ASKS_WHEN.match(question.text) and _TELLS_WHEN.search(passage.text):
        fit *= 1 + K["when"]
    return fit * (1 - K["asks"] * passage.text.endswith("?"))


def _timely(time: datetime | None, question: Question) -> float:
    if time and question.period and question.period[0] <= time < question.period[1] + _TOLD_WITHIN:
        return 1 + K["period"]
    return 1
