"""Scores dialogue with its neighbouring turns as context: an answer seldom repeats the words of its question.

The words are lent when a query is run. Indexing each passage under its neighbours too would treble the index.
"""

from collections import Counter, defaultdict

from tantivy import Query

from carryforward.recall.index import text_index
from carryforward.recall.index.question import Question
from carryforward.recall.index.text_index import PLACE, TextIndex

# How much of a term's score goes to the passage so many places further on.
_LENT = {1: 0.55, 2: 0.35, -1: 0.35, -2: 0.3}
_TIE = 0.3
_MOST_LENT = 24  # terms
_CROWDED = 0.8
_FEW = 400  # passages with a term, which are quicker to fetch than to filter


def scores(
    talk: TextIndex, question: Question, conditions: list[Query], most: int
) -> tuple[dict[int, float], set[int]]:
    """By place, and the places that match in their own words. Not every place has a card or meets the conditions."""
    own = _spread(talk, text_index.narrowed(question.query(talk), *conditions), most)
    window = {place + step for place in own for step in range(-2, 3)}
    nearby = text_index.any_of(PLACE, window)
    total: dict[int, float] = defaultdict(float, own)
    matching = set(own)
    for term in list(question.weights)[:_MOST_LENT]:
        query = question.term_query(term, talk)
        holding = talk.scores(query if talk.frequency(term) < _FEW else text_index.narrowed(query, nearby), 5 * _FEW)
        lent: dict[int, float] = {}
        for place in holding.keys() & window:
            if place not in own:
                total[place] += holding[place]
                matching.add(place)
            for step, share in _LENT.items():
                if (score := share * holding[place]) > lent.get(place + step, 0):
                    lent[place + step] = score
        # A term counts once, where it counts most, and a little besides.
        for place, score in lent.items():
            total[place] += score - (1 - _TIE) * min(score, holding.get(place, 0))
    return total, matching


def _spread(talk: TextIndex, query: Query, most: int) -> dict[int, float]:
    """Where one session takes nearly every place, the others get a search of their own."""
    found = talk.scores(query, most)
    for owner, places in Counter(map(text_index.owner_at, found)).most_common(1):
        if places > _CROWDED * most:
            return found | talk.scores(text_index.not_of(query, owner), most // 2)
    return found
