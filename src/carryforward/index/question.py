"""What a query asks for: its terms with their weights, and whom and when it names."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from tantivy import Occur, Query

from carryforward.index import words
from carryforward.index.periods import named_period
from carryforward.index.shelf import SCHEMA, SPEAKER, TEXT, Shelf
from carryforward.index.variants import variants

_LONGEST_QUERY = 12_000  # characters: half from its start, half from its end
_MOST_TERMS = 64
_MOST_PAIRS = 24
_LONGEST_PHRASE = 8
_LONGEST_TITLE = 200
K = {"title": 1.5, "name": 0.2, "variant": 0.7, "pair": 0.3, "phrase": 1.0, "tie": 0.3, "sharp": 0.0, "tf": 0.5}


@dataclass(frozen=True)
class Question:
    text: str
    weights: dict[str, float]  # by term
    rarities: dict[str, float]
    forms: dict[str, list[str]]  # other terms that stand for each
    phrases: dict[tuple[str, ...], float]
    speakers: frozenset[str]  # its terms that are a speaker's name
    period: tuple[datetime, datetime] | None

    @cached_property
    def mass(self) -> float:
        """What a text would carry that held every term, those that the index has never seen included."""
        return sum(weight * self.rarities[term] for term, weight in self.weights.items())

    def matched(self, terms: set[str]) -> list[str]:
        return [term for term in self.weights if term in terms or not terms.isdisjoint(self.forms[term])]

    def uses(self, term: str, counts: dict[str, int]) -> float:
        return counts.get(term, 0) + K["variant"] * sum(counts.get(form, 0) for form in self.forms[term])

    def share(self, terms: set[str]) -> float:
        """How much of the question a text with these terms covers, from 0 to 1."""
        covered = sum(self.weights[term] * self.rarities[term] for term in self.matched(terms))
        return covered / self.mass if covered else 0.0

    def query(self, fields: dict[str, float]) -> Query:
        """A term counts once, in the field where it counts most, and a little for the others."""
        parts = []
        for term, weight in self.weights.items():
            spellings = {term: 1.0} | dict.fromkeys(self.forms[term], K["variant"])
            options = [
                Query.boost_query(Query.term_query(SCHEMA, name, spelling, "freq"), boost * likeness)
                for name, boost in fields.items()
                for spelling, likeness in spellings.items()
            ]
            parts.append(Query.boost_query(Query.disjunction_max_query(options, K["tie"]), weight))
        for phrase, weight in self.phrases.items() if TEXT in fields else ():
            parts.append(Query.boost_query(Query.phrase_query(SCHEMA, TEXT, [*phrase]), weight * fields[TEXT]))
        return Query.boolean_query([(Occur.Should, part) for part in parts])


def ask(text: str, talk: Shelf, now: datetime) -> Question:
    """No character of the text is syntax, so no query can be malformed."""
    if len(text) > _LONGEST_QUERY:
        text = f"{text[: _LONGEST_QUERY // 2]}\n{text[-_LONGEST_QUERY // 2 :]}"
    sequence = words.analyzed(words.spaced(text))
    counts = Counter(filter(words.is_topical, sequence + words.analyzed(words.identifiers(text)))) or Counter(sequence)
    title = set(words.terms_of(text.strip().partition("\n")[0][:_LONGEST_TITLE]))
    speakers = frozenset(term for term in counts if talk.frequency(term, SPEAKER))
    rarities = {term: talk.rarity(term) for term in counts}
    weights = {
        term: (1 + K["tf"] * math.log(times))
        * (1 if term in title else 1 / (1 + K["title"]))
        * (K["name"] if term in speakers else 1)
        * (rarities[term] / 4) ** K["sharp"]
        for term, times in counts.items()
    }
    ranked = sorted(weights, key=lambda term: (not talk.frequency(term), -weights[term] * rarities[term]))
    weights = {term: weights[term] for term in ranked[:_MOST_TERMS]}
    pairs = [pair for pair in pairwise(sequence) if all(term in weights for term in pair) and pair[0] != pair[1]]
    phrases: dict[tuple[str, ...], float] = {
        pair: K["pair"] * min(weights[term] for term in pair) for pair in list(dict.fromkeys(pairs))[:_MOST_PAIRS]
    }
    if 1 < len(sequence) <= _LONGEST_PHRASE:
        phrases[tuple(sequence)] = K["phrase"]
    forms = {term: [form for form in variants(term, talk) if form not in weights] for term in weights}
    return Question(text, weights, rarities, forms, phrases, speakers, named_period(text, now))
