"""What a query asks for: its terms with their weights, and whom and when it names."""

import math
from collections import Counter
from datetime import datetime
from itertools import pairwise

from msgspec import Struct
from tantivy import Occur, Query

from carryforward.recall.index import words
from carryforward.recall.index.periods import named_period
from carryforward.recall.index.text_index import SCHEMA, SPEAKER, TEXT, TextIndex
from carryforward.recall.index.variants import variants
from carryforward.text.words import spaced

_LONGEST_QUERY = 12_000  # characters: half from its start, half from its end
_MOST_TERMS = 64
_MOST_PAIRS = 24
_LONGEST_PHRASE = 8
_LONGEST_TITLE = 200
_BELOW_TITLE = 0.4  # the weight of a term that the first line lacks
_REPEATED = 0.5  # what a term gains with the logarithm of its count
_NAME = 0.2  # a speaker's name says who, and not about what
_VARIANT = 0.7
_PAIR = 0.3
_TIE = 0.3


class Question(Struct, frozen=True):
    text: str
    weights: dict[str, float]  # by term
    rarities: dict[str, float]
    forms: dict[str, list[str]]  # other terms that stand for each
    phrases: dict[tuple[str, ...], float]
    speakers: frozenset[str]  # its terms that are a speaker's name
    period: tuple[datetime, datetime] | None
    mass: float  # what a text would carry that held every term, those that the index has never seen included

    def matched(self, terms: set[str]) -> list[str]:
        return [term for term in self.weights if term in terms or not terms.isdisjoint(self.forms[term])]

    def uses(self, term: str, counts: dict[str, int]) -> float:
        return counts.get(term, 0) + _VARIANT * sum(counts.get(form, 0) for form in self.forms[term])

    def share(self, terms: set[str]) -> float:
        """How much of the question a text with these terms covers, from 0 to 1."""
        covered = sum(self.weights[term] * self.rarities[term] for term in self.matched(terms))
        return covered / self.mass if covered else 0.0

    def term_query(self, term: str, index: TextIndex) -> Query:
        spellings = {term: 1.0} | dict.fromkeys(self.forms[term], _VARIANT)
        options = [
            Query.boost_query(Query.term_query(SCHEMA, index.field, spelling, "freq"), self.weights[term] * likeness)
            for spelling, likeness in spellings.items()
        ]
        return Query.disjunction_max_query(options, _TIE) if len(options) > 1 else options[0]

    def query(self, index: TextIndex) -> Query:
        parts = [self.term_query(term, index) for term in self.weights]
        for phrase, weight in self.phrases.items() if index.field == TEXT else ():
            parts.append(Query.boost_query(Query.phrase_query(SCHEMA, TEXT, [*phrase]), weight))
        return Query.boolean_query([(Occur.Should, part) for part in parts])


def ask(text: str, talk: TextIndex, now: datetime) -> Question:
    """No character of the text is syntax, so no query can be malformed."""
    if len(text) > _LONGEST_QUERY:
        text = f"{text[: _LONGEST_QUERY // 2]}\n{text[-_LONGEST_QUERY // 2 :]}"
    sequence = words.analyzed(spaced(text))
    counts = Counter(filter(words.is_topical, sequence + words.analyzed(words.joined(text)))) or Counter(sequence)
    title = set(words.terms_of(text.strip().partition("\n")[0][:_LONGEST_TITLE]))
    speakers = frozenset(term for term in counts if talk.frequency(term, SPEAKER))
    rarities = {term: talk.rarity(term) for term in counts}
    weights = {
        term: (1 + _REPEATED * math.log(times))
        * (1 if term in title else _BELOW_TITLE)
        * (_NAME if term in speakers else 1)
        for term, times in counts.items()
    }
    ranked = sorted(weights, key=lambda term: (not talk.frequency(term), -weights[term] * rarities[term]))
    weights = {term: weights[term] for term in ranked[:_MOST_TERMS]}
    pairs = [pair for pair in pairwise(sequence) if all(term in weights for term in pair) and pair[0] != pair[1]]
    phrases: dict[tuple[str, ...], float] = {
        pair: _PAIR * min(weights[term] for term in pair) for pair in list(dict.fromkeys(pairs))[:_MOST_PAIRS]
    }
    if 1 < len(sequence) <= _LONGEST_PHRASE:
        phrases[tuple(sequence)] = 1.0
    forms = {term: [form for form in variants(term, talk) if form not in weights] for term in weights}
    mass = sum(weight * rarities[term] for term, weight in weights.items())
    return Question(text, weights, rarities, forms, phrases, speakers, named_period(text, now), mass)
