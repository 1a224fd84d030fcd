"""Finds where the person says again what an earlier session had settled."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from heapq import nlargest
from importlib.resources import files

import msgspec
from msgspec import Struct

from carryforward.distill.lexicon import FAMILIES
from carryforward.distill.weights import Linear, chance, log_odds
from carryforward.records.digest import Statement
from carryforward.records.history import History
from carryforward.records.kinds import Authority

WEIGHTS = "restatements.json"
_LEAST_LASTING = 0.1
_LEAST_STATEMENTS = 200  # a young project's few statements say nothing of which words are rare
_LONGEST_POSTING = 80
_MOST_CANDIDATES = 5
_LEAST_OVERLAP = 0.1


class Detector(Struct, frozen=True):
    model: Linear
    threshold: float


class Restatement(Struct, frozen=True):
    again: Statement
    earlier: Statement
    also: tuple[str, ...]  # the ids of other earlier statements that say the same


class Pair(Struct, frozen=True):
    again: Statement
    earlier: Statement
    signals: dict[str, float]


@cache
def shipped() -> Detector:
    return msgspec.json.decode(files(__package__).joinpath(WEIGHTS).read_bytes(), type=Detector)


def restatements(history: History, within: Collection[str] | None = None) -> list[Restatement]:
    """In event order. `within` names the sessions to look in; by default, all."""
    return choose(list(pairs(history, within)), shipped())


def choose(found: list[Pair], detector: Detector) -> list[Restatement]:
    """A sentence restates one thing, and a session restates each thing once."""
    alike: dict[str, list[tuple[float, Pair]]] = defaultdict(list)
    for pair in found:
        if (score := chance(detector.model.log_odds(pair.signals))) >= detector.threshold:
            alike[pair.again.id].append((score, pair))
    chosen: dict[str, Restatement] = {}
    taken: set[tuple[str, str]] = set()
    for scored in sorted(alike.values(), key=lambda scored: -max(score for score, _ in scored)):
        best, *others = (pair for _, pair in sorted(scored, key=lambda row: -row[0]))
        things = {(best.again.session, pair.earlier.id) for pair in (best, *others)}
        if taken.isdisjoint(things):
            chosen[best.again.id] = Restatement(best.again, best.earlier, tuple(pair.earlier.id for pair in others))
        taken |= things
    return [chosen[name] for name in alike if name in chosen]


def pairs(history: History, within: Collection[str] | None = None) -> Iterator[Pair]:
    """Each likely sentence of the person's, with those of earlier sessions that are most like it."""
    worked = [digest for digest in history.sessions if digest.worked]
    spoken = [one for digest in worked for one in digest.statements if one.authority.has_person]
    counts = Counter(term for one in spoken for term in one.terms)
    size = max(_LEAST_STATEMENTS, len(spoken))
    rarity = {term: math.log(1 + size / number) for term, number in counts.items()}
    lengths = {one.id: math.hypot(math.log(1 + size), *(rarity[term] for term in one.terms)) for one in spoken}
    earlier: list[Statement] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for digest in worked:
        likely = [one for one in digest.statements if one.authority.has_person and one.lasting >= _LEAST_LASTING]
        for again in likely if within is None or digest.name in within else ():
            shared: dict[int, float] = defaultdict(float)
            for term in again.terms if again.authority is Authority.PERSON else ():
                for number in holders[term][-_LONGEST_POSTING:]:
                    shared[number] += rarity[term] ** 2 / lengths[again.id] / lengths[earlier[number].id]
            closest = nlargest(_MOST_CANDIDATES, shared.items(), key=lambda item: item[1])
            alike = [(earlier[number], overlap) for number, overlap in closest if overlap >= _LEAST_OVERLAP]
            for one, overlap in alike:
                if history.moment(one) < history.moment(again):  # sessions overlap
                    yield Pair(again, one, _signals(again, one, overlap))
        for one in likely:
            for term in one.terms:
                holders[term].append(len(earlier))
            earlier.append(one)


def _signals(again: Statement, earlier: Statement, overlap: float) -> dict[str, float]:
    return {
        "overlap": overlap,
        "lasting": log_odds(again.lasting),
        "earlier_lasting": log_odds(earlier.lasting),
        "reminder": "reminder" in FAMILIES.find(again.text),
    }
