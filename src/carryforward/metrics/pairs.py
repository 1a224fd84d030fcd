"""Pairs each likely sentence of the person's with the sentences of earlier sessions that are most like it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import pairwise

from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.distill.rules.likeness import concerns_in
from carryforward.distill.rules.weights import log_odds
from carryforward.entries.digest import Digest, Statement
from carryforward.entries.history import History
from carryforward.kinds import Authority
from carryforward.text import likeness
from carryforward.text.phrases import words
from carryforward.text.terms import terms

_LEAST_LASTING = 0.15
_LEAST_OVERLAP = 0.18
_LEAST_STATEMENTS = 200  # a young project's few statements say nothing of which words are rare
_LEAST_SEARCHED = 50
_LONGEST_POSTING = 80
_MOST_CANDIDATES = 5
_SHARED_TURNS, _LONGER_TURN = 3, 8  # the second in terms
_COPIED = 0.5  # share of neighbouring words in common
# A link, a path or a mention. Its many parts would make any two sentences that have it alike.
_PLACE = re.compile(r"https?://[!-~]+|(?<![\w.-])[\w.~-]{0,80}(?:/[\w.*-]+){2,}|@[\w./-]+|\]\([^)]{0,300}\)", re.ASCII)
_RULE_WORDING = frozenset({"always", "must", "forbid", "prefer", "should", "ensure", "onward", "unwanted", "principle"})


@dataclass
class Utterance:
    statement: Statement
    neighbours: int  # statements in its turn
    topics: Counter[str]  # how many turns of its session have each term
    turns: set[tuple[str, ...]]  # its session's longer turns

    def __post_init__(self) -> None:
        quote, self.terms = self.statement.span.quote, set(self.statement.terms)
        if places := _PLACE.findall(quote):
            names = {"/" + place.rstrip("/.,)").rpartition("/")[2].lower() for place in places}
            self.terms = {*terms(_PLACE.sub(" ", quote)), *names}

    @cached_property
    def phrases(self) -> set[frozenset[str]]:
        return set(map(frozenset, pairwise(terms(_PLACE.sub(" ", self.statement.span.quote)))))

    @cached_property
    def wording(self) -> set[tuple[str, str]]:
        quote = self.statement.span.quote
        return set(pairwise(words(quote) if quote.isascii() else quote))

    @cached_property
    def families(self) -> frozenset[str]:
        return FAMILIES.find(self.statement.span.quote)

    def dwelling_on(self, shared: set[str]) -> float:
        """A session's own task comes up turn after turn. A rule is said in passing."""
        return math.fsum(math.log(self.topics[term] or 1) for term in shared) / len(shared)


@dataclass(frozen=True)
class Pair:
    again: Utterance
    earlier: Utterance
    overlap: float
    other_sessions: int  # that have a sentence like it too
    searched: int  # statements; the more there are, the likelier a match by chance

    @cached_property
    def is_copy(self) -> bool:
        return likeness.overlap(self.again.wording, self.earlier.wording) > _COPIED

    @property
    def is_one_conversation(self) -> bool:
        """Saved twice, in a format whose turns have no ids to show it."""
        return len(self.again.turns & self.earlier.turns) >= _SHARED_TURNS

    @cached_property
    def signals(self) -> dict[str, float]:
        again, earlier = self.again, self.earlier
        shared = again.terms & earlier.terms
        return {
            "overlap": math.log(self.overlap),
            "shared_terms": math.log(len(shared)),
            "shared_phrases": math.log1p(len(again.phrases & earlier.phrases)),
            "same_concern": bool(concerns_in(again.terms) & concerns_in(earlier.terms)),
            "lasting": log_odds(again.statement.lasting),
            "earlier_lasting": log_odds(earlier.statement.lasting),
            "rule": bool(again.families & _RULE_WORDING),
            "reminder": "ensure" in again.families,
            "unsure": "hedge" in again.families or again.statement.span.quote.endswith("?"),
            "dwelling": again.dwelling_on(shared),
            "earlier_dwelling": earlier.dwelling_on(shared),
            "other_sessions": math.log1p(self.other_sessions),
            "searched": math.log(_LEAST_SEARCHED + self.searched),
            "length": math.log(len(again.terms) * len(earlier.terms)),
            "long_turn": math.log(again.neighbours),
        }


def pairs(history: History, within: Collection[str] | None = None) -> Iterator[Pair]:
    """In event order. `within` names the sessions to look in; by default, all."""
    sessions = {digest.name: _said(digest) for digest in history.sessions if digest.worked}
    spoken = [one for said in sessions.values() for one in said]
    size = max(_LEAST_STATEMENTS, len(spoken))
    counts = Counter(term for one in spoken for term in one.terms)
    rarity = {term: math.log(1 + size / number) for term, number in counts.items()}
    searched = 0
    earlier: list[tuple[Utterance, float]] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for name, said in sessions.items():
        # As if each had one more rare term, so that two short sentences are not alike for one shared word.
        likely = [(one, _length(one, rarity, math.log(1 + size))) for one in said if _may_last(one)]
        for again, length in likely if within is None or name in within else ():
            shared: dict[int, float] = defaultdict(float)
            for term in sorted(again.terms) if again.statement.authority is Authority.PERSON else ():
                for number in holders[term][-_LONGEST_POSTING:]:
                    shared[number] += rarity[term] ** 2 / length / earlier[number][1]
            closest = nlargest(_MOST_CANDIDATES, shared.items(), key=lambda item: item[1])
            alike = [(earlier[number][0], overlap) for number, overlap in closest if overlap >= _LEAST_OVERLAP]
            # Sessions overlap in time.
            alike = [row for row in alike if history.moment(row[0].statement) < history.moment(again.statement)]
            others = len({other.statement.session for other, _ in alike}) - 1
            yield from (Pair(again, other, overlap, others, searched) for other, overlap in alike)
        searched += len(said)
        for one, length in likely:
            for term in one.terms:
                holders[term].append(len(earlier))
            earlier.append((one, length))


def _said(digest: Digest) -> list[Utterance]:
    own = [one for one in digest.statements if one.authority.has_person and not (one.claim and one.claim.forget)]
    sizes = Counter(one.event for one in own)
    topics = Counter(term for turn in digest.turns for term in turn.terms)
    turns = {turn.terms for turn in digest.turns if len(turn.terms) >= _LONGER_TURN}
    return [Utterance(one, sizes[one.event], topics, turns) for one in own]


def _may_last(one: Utterance) -> bool:
    claim = one.statement.claim
    return one.statement.lasting >= _LEAST_LASTING or bool(claim and (claim.marked or claim.standing))


def _length(one: Utterance, rarity: dict[str, float], extra: float) -> float:
    return math.hypot(extra, *sorted(rarity[term] for term in one.terms))
