"""Ranks passages, entries and episodes for a question."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct
from tantivy import Query

from carryforward.entries.entry import Entry
from carryforward.episodes.episode import Episode, Passage, Source
from carryforward.recall.index import neighbours, text_index, words
from carryforward.recall.index.filters import Filters
from carryforward.recall.index.question import Question
from carryforward.recall.index.reader import IndexReader
from carryforward.recall.index.text_index import PLACE

# What a score gains, as a share of itself.
_IN_BEST_EPISODE = 0.5
_BY_NAMED_SPEAKER = 0.6
_IN_NAMED_PERIOD = 1.5
_SAYS_WHEN = 0.4
_HOLDS_WHOLE_QUERY = 0.5
# What is left of it.
_OF_OUTPUT = 0.5
_OF_QUESTION = 0.85
_OF_CONTEXT_ALONE = 0.85
_USUAL_BYTES, _LENGTH_POWER = 200, 0.2
_K1, _B = 5.0, 0.9  # BM25's, for episodes
# Meaning: what its best match earns, the rank at which that is halved, and the least likeness that counts.
_MEANING, _HALVED_AT, _LEAST_ALIKE = 0.4, 10, 0.2
_EPISODES = 60
# People tell of a thing in the days after it.
_TOLD_WITHIN = timedelta(days=7)
_ASKS_WHEN = re.compile(r"\W{0,4}(?:when|how long|(?:what|which) (?:day|date|month|year))\b", re.IGNORECASE)
_TELLS_WHEN = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:last|next|this) (?:night|week|month|year|summer|winter)|years|months|(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_TALK, _EPISODE = msgspec.msgpack.Decoder(Passage | str), msgspec.msgpack.Decoder(Episode)

# Gives those of the entries with these ids that exist. An entry's document holds only its id: the store has its status.
Lookup = Callable[[Collection[str]], Mapping[str, Entry]]


class Match(Struct):
    item: Passage | Entry
    score: float
    likeness: float = 0.0  # in meaning, where embeddings are in use


class Matches(Struct):
    """Best first."""

    matches: list[Match]
    episodes: list[tuple[Episode, float]]  # each with its score, as a share of the best one's

    def before(self, moment: datetime) -> "Matches":
        """Without what is dated later."""

        def earlier(item: Passage | Entry | Episode) -> bool:
            return ((item.said if isinstance(item, Entry) else item.time) or moment) <= moment

        return Matches([m for m in self.matches if earlier(m.item)], [e for e in self.episodes if earlier(e[0])])


def rank(
    index: IndexReader, question: Question, lookup: Lookup, filters: Filters, alike: Mapping[int, float], most: int
) -> Matches:
    """Of about `most` candidates. `alike` gives those closest in meaning, by place, where embeddings are in use."""
    conditions, episodes = filters.conditions(index), _episodes(index, question)
    scores, matching = neighbours.scores(index.talk, question, conditions, most)
    _fuse(scores, alike)
    places = text_index.narrowed(text_index.any_of(PLACE, _leading(scores, most)), *conditions)
    found = []
    for place, item in _items(index.talk.bodies(places), lookup).items():
        own_words = place in matching or place in alike
        found.append(Match(item, scores[place] * (1 if own_words else _OF_CONTEXT_ALONE), alike.get(place, 0.0)))
    calls = index.output.best(
        text_index.narrowed(question.query(index.output), *conditions), most // 5 if len(found) > most // 2 else most
    )
    found += [Match(_passage(body), score * _OF_OUTPUT) for _, score, body in calls]
    shares = {episode.id: share for episode, share in episodes}
    exact = question.text.strip().casefold()
    for match in found:
        if isinstance(item := match.item, Passage):
            match.score *= _fit(item, question) * (1 + _IN_BEST_EPISODE * shares.get(item.episode, 0))
        else:
            match.score *= _timely(item.said, question)
        match.score *= 1 + _HOLDS_WHOLE_QUERY * (exact in item.text.casefold())
    return Matches(sorted(found, key=lambda match: (-match.score, match.item.id)), episodes)


def episodes_named(index: IndexReader, ids: Iterable[str]) -> list[Episode]:
    return [_EPISODE.decode(body) for body in index.episodes.bodies(text_index.any_of("episode", ids)).values()]


def episodes_of(index: IndexReader, transcripts: Iterable[str]) -> list[Episode]:
    return [_EPISODE.decode(body) for body in index.episodes.bodies(text_index.any_of("owner", transcripts)).values()]


def passages_of(index: IndexReader, episode: Episode) -> list[Passage]:
    """Its dialogue and its tool calls, in order."""
    held = text_index.any_of("episode", [episode.id])
    found = [_passage(body) for one in (index.talk, index.output) for body in one.bodies(held).values()]
    return sorted(found, key=lambda passage: passage.position)


def every_text(index: IndexReader, lookup: Lookup) -> dict[int, str]:
    """What is worth embedding, by place: entries, and then the latest dialogue first."""
    items = _items(index.talk.bodies(Query.all_query()), lookup)
    order = sorted(items, key=lambda place: (isinstance(items[place], Entry), items[place].id), reverse=True)
    return {place: item.text for place in order if isinstance(item := items[place], Entry) or not item.code}


def _passage(body: bytes) -> Passage:
    return msgspec.msgpack.decode(body, type=Passage)


def _items(bodies: Mapping[int, bytes], lookup: Lookup) -> dict[int, Passage | Entry]:
    cards = {place: _TALK.decode(body) for place, body in bodies.items()}
    entries = lookup([card for card in cards.values() if isinstance(card, str)])
    items = {place: entries.get(card) if isinstance(card, str) else card for place, card in cards.items()}
    return {place: item for place, item in items.items() if item}


def _leading(scores: Mapping[int, float], most: int) -> list[int]:
    """The best places, of which no session has more than two thirds."""
    taken: Counter[int] = Counter()
    chosen: list[int] = []
    for place in sorted(scores, key=lambda place: (-scores[place], place)):
        taken[text_index.owner_at(place)] += 1
        if taken[text_index.owner_at(place)] <= most and len(chosen) < most * 3 // 2:
            chosen.append(place)
    return chosen


def _fuse(scores: dict[int, float], alike: Mapping[int, float]) -> None:
    """A place in the ranks of meaning earns a share of the best score for words."""
    top = max(scores.values(), default=1)
    for rank, place in enumerate(sorted(alike, key=lambda place: -alike[place])):
        if alike[place] >= _LEAST_ALIKE:
            scores[place] = scores.get(place, 0) + top * _MEANING * _HALVED_AT / (_HALVED_AT + rank)


def _episodes(index: IndexReader, question: Question) -> list[tuple[Episode, float]]:
    """BM25 again over tantivy's best, because in a text as long as an episode a term's tenth use still tells."""
    held = index.episodes
    found = [_EPISODE.decode(body) for _, _, body in held.best(question.query(held), _EPISODES)]
    usual = sum(episode.length for episode in found) / max(1, len(found)) or 1
    worth = {term: weight * held.rarity(term) for term, weight in question.weights.items()}
    scores = []
    for episode in found:
        damping = _K1 * (1 - _B + _B * episode.length / usual)
        uses = ((term, question.uses(term, episode.terms)) for term in worth)
        scores.append(sum(worth[term] * n / (n + damping) for term, n in uses) * _timely(episode.time, question))
    best = max(scores, default=0) or 1
    shares = zip(found, (score / best for score in scores), strict=True)
    return sorted(shares, key=lambda pair: (-pair[1], pair[0].id))


def _fit(passage: Passage, question: Question) -> float:
    """How far it is the kind of passage that would answer, whatever its words."""
    fit = _timely(passage.time, question)
    if passage.voice in (Source.TOOL, Source.MACHINE):
        return fit
    # BM25 favours short texts, and in dialogue the shortest are acknowledgements.
    fit *= math.pow(len(passage.text.encode()) / _USUAL_BYTES, _LENGTH_POWER)
    if question.speakers and not question.speakers.isdisjoint(words.terms_of(passage.name)):
        fit *= 1 + _BY_NAMED_SPEAKER
    if _ASKS_WHEN.match(question.text) and _TELLS_WHEN.search(passage.text):
        fit *= 1 + _SAYS_WHEN
    return fit * (_OF_QUESTION if passage.text.endswith("?") else 1)


def _timely(time: datetime | None, question: Question) -> float:
    if time and question.period and question.period[0] <= time < question.period[1] + _TOLD_WITHIN:
        return 1 + _IN_NAMED_PERIOD
    return 1
