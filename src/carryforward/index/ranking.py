"""Ranks passages, entries and episodes for a question."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from tantivy import Query

from carryforward.index import shelf, words
from carryforward.index.catalog import Catalog
from carryforward.index.question import Question
from carryforward.index.shelf import FAR, NEAR, TEXT, Filters, Shelves
from carryforward.records.entry import Entry
from carryforward.records.episode import Episode, Passage, Voice

K = {
    "near": 0.6,
    "far": 0.5,
    "e_text": 1.0,
    "e_near": 1.0,
    "e_far": 0.5,
    "episode": 0.5,
    "speaker": 0.6,
    "period": 1.5,
    "length": 0.2,
    "when": 0.4,
    "asks": 0.15,
    "output": 0.5,
    "etie": 0.5,
}
_CANDIDATES = 300
_EPISODES = 60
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


@dataclass
class Ranking:
    """Best first."""

    matches: list[Match]
    episodes: list[tuple[Episode, float]]  # each with its score, as a share of the best one's


def rank(
    catalog: Catalog, question: Question, entries: Mapping[str, Entry], filters: Filters, most: int = 0
) -> Ranking:
    episodes = _episodes(catalog, question)
    shares = {episode.id: share for episode, share in episodes}
    conditions = shelf.conditions(filters)
    matches = []
    searches = [(Shelves.TALK, {TEXT: 1, NEAR: K["near"], FAR: K["far"]}), (Shelves.OUTPUT, {TEXT: K["output"]})]
    for name, fields in searches:
        query = shelf.narrowed(question.query(fields), *conditions)
        wanted = max(most, _CANDIDATES if name is Shelves.TALK else _CANDIDATES // 5)
        for score, found in catalog.shelves[name].best(query, wanted):
            body = found["body"][0]
            item = _PASSAGE.decode(body) if body.startswith(b"{") else entries.get(body.decode())
            if isinstance(item, Passage):
                matches.append(
                    Match(item, score * _fit(item, question) * (1 + K["episode"] * shares.get(item.episode, 0)))
                )
            elif item:
                matches.append(Match(item, score * _timely(item.said, question)))
    return Ranking(sorted(matches, key=lambda match: (-match.score, _order(match.item))), episodes)


def episodes_named(catalog: Catalog, ids: set[str]) -> list[Episode]:
    return [_EPISODE.decode(found["body"][0]) for found in catalog.shelves[Shelves.EPISODES].holding("episode", ids)]


def every_episode(catalog: Catalog) -> list[Episode]:
    episodes = catalog.shelves[Shelves.EPISODES]
    return [_EPISODE.decode(found["body"][0]) for _, found in episodes.best(Query.all_query(), len(episodes))]


def passages_of(catalog: Catalog, name: Shelves, ids: set[str]) -> list[Passage]:
    """Those of the episodes with these ids, in order."""
    found = [_PASSAGE.decode(document["body"][0]) for document in catalog.shelves[name].holding("episode", ids)]
    return sorted(found, key=_order)


def _episodes(catalog: Catalog, question: Question) -> list[tuple[Episode, float]]:
    query = question.query({TEXT: K["e_text"], NEAR: K["e_near"], FAR: K["e_far"]})
    found = [
        (_EPISODE.decode(card["body"][0]), score)
        for score, card in catalog.shelves[Shelves.EPISODES].best(query, _EPISODES)
    ]
    found = [(episode, score * _timely(episode.time, question)) for episode, score in found]
    best = max((score for _, score in found), default=0) or 1
    return sorted(((episode, score / best) for episode, score in found), key=lambda pair: (-pair[1], pair[0].id))


def _fit(passage: Passage, question: Question) -> float:
    """How far it is the kind of passage that would answer, whatever its words."""
    fit = _timely(passage.time, question)
    if passage.voice in (Voice.TOOL, Voice.MACHINE):
        return fit
    # BM25 favours short texts, and in dialogue the shortest are acknowledgements.
    fit *= math.pow(len(passage.text.encode()) / 200, K["length"])
    if question.speakers and not question.speakers.isdisjoint(words.terms_of(passage.name)):
        fit *= 1 + K["speaker"]
    if _ASKS_WHEN.match(question.text) and _TELLS_WHEN.search(passage.text):
        fit *= 1 + K["when"]
    return fit * (1 - K["asks"] * passage.text.endswith("?"))


def _timely(time: datetime | None, question: Question) -> float:
    if time and question.period and question.period[0] <= time < question.period[1] + _TOLD_WITHIN:
        return 1 + K["period"]
    return 1


def _order(item: Passage | Entry) -> tuple[str, int]:
    return (item.ref.name, item.position) if isinstance(item, Passage) else (item.id, 0)
