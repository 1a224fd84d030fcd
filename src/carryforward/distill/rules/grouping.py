"""Gathers the statements that say the same thing, and orders the groups so that each next one adds most."""

import heapq
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from carryforward.distill.rules.evidence import Corroboration
from carryforward.distill.rules.likeness import differ
from carryforward.distill.rules.signals import Signals
from carryforward.distill.rules.weights import Linear, chance, log_odds
from carryforward.entries.digest import Statement
from carryforward.kinds import Authority
from carryforward.text import squash

SAME = 0.65  # the chance from which two statements are one point
ECHO = 0.15  # ... and from which the agent's statement is taken to repeat the person's
# The least worth of what its shape alone shows to be lasting, as a chance.
_MARKED, _STANDING = 0.4, 0.3
_ERRAND = 0.18  # the most; too little for a line in the brief, however often it was asked
# How hard stronger groups on the same topic hold one back. Twelve lines should be twelve topics.
_CROWDING = 2.5
_FEWEST_TERMS = 3
_MOST_HELD = 0.8
_LEAST_TO_HOLD = 0.1  # a group too weak to be carried holds nothing back

Links = dict[int, dict[int, float]]


@dataclass
class Group:
    numbers: list[int]  # into the evidence's statements; the first words the point
    worth: float  # log-odds
    signals: Signals  # of the first
    novelty: float = 1.0  # the chance that no stronger group makes its point
    rival: tuple[float, int] = (0.0, -1)  # the stronger statement that is most like it
    echoes: list[Statement] = field(default_factory=list)

    @property
    def standing(self) -> float:
        return self.worth + _CROWDING * math.log(self.novelty)

    @property
    def keep_signals(self) -> Signals:
        return self.signals | {"group:novelty": math.log(self.novelty), "group:size": math.log(len(self.numbers))}


def groups(evidence: Corroboration, same: Linear, carry: Linear, wanted: Collection[int] | None = None) -> list[Group]:
    """Best first. With `wanted`, of those statements alone and of the ones that say the same."""
    statements, likeness = evidence.statements, evidence.likeness
    alone: dict[int, Group] = {}
    links: Links = {}

    def weigh(numbers: Iterable[int]) -> None:
        for number in numbers:
            overlaps = likeness.neighbours(number)
            links[number] = likeness.links(number, overlaps, same)
            signals, statement = evidence.signals(number, overlaps, links[number]), statements[number]
            worth = _worth(statement, carry.log_odds(signals) + evidence.allowance(statement))
            alone[number] = Group([number], worth, signals)

    weigh(range(len(statements)) if wanted is None else wanted)
    passed_over = ((n, other, link) for n in wanted or () for other, link in links[n].items() if other not in alone)
    weigh({other for n, other, link in passed_over if _may_join(statements[n], statements[other], link)})
    return _in_order(_merged(alone, statements, links), statements, links)


def _worth(statement: Statement, trained: float) -> float:
    if statement.errand:
        return min(trained, log_odds(_ERRAND) + trained / 100)
    claim = statement.claim
    least = _MARKED if claim and claim.marked else _STANDING if claim and claim.standing else 0.0
    return max(trained, log_odds(least) + trained / 100)  # the trained worth still orders them


def _merged(alone: dict[int, Group], statements: Sequence[Statement], links: Links) -> list[Group]:
    """Best first, each statement joins the group whose first statement says the same, or starts its own."""

    def merit(number: int) -> tuple[bool, bool, float, str]:
        one = statements[number]
        return not one.authority.has_person, not one.stands_alone, -alone[number].worth, one.id

    led_by: dict[int, Group] = {}
    placed: set[int] = set()
    by_words: dict[str, Group] = {}
    for number in sorted(alone, key=merit):
        statement, words = statements[number], squash(statements[number].text)
        linked = links[number].items()
        same = [(link, n) for n, link in linked if n in led_by and _may_join(statement, statements[n], link)]
        agreeing = (led_by[n] for _, n in sorted(same, reverse=True) if not differ(statement, statements[n]))
        group = by_words.get(words) or next(agreeing, None)
        if statement.authority is Authority.AGENT and (group or any(link >= ECHO for n, link in linked if n in placed)):
            # The agent may be repeating a brief. Only in the point's own session do its words add a span.
            if group and statement.session == statements[group.numbers[0]].session:
                group.echoes.append(statement)
            continue
        if group and not (words in by_words and differ(statement, statements[group.numbers[0]])):
            first = statements[group.numbers[0]]
            fuller = _in_short(first, statement) and len(statement.terms) > len(first.terms)
            group.numbers.insert(0 if fuller and statement.stands_alone else len(group.numbers), number)
            group.worth = max(group.worth, alone[number].worth)
        else:
            led_by[number] = by_words[words] = alone[number]
        placed.add(number)
    return list(led_by.values())


def _may_join(one: Statement, two: Statement, link: float) -> bool:
    return link >= SAME or _in_short(one, two)


def _in_short(one: Statement, two: Statement) -> bool:
    """A reminder in another session says a rule again in a few of its words."""
    short, long = (one.terms, two.terms) if len(one.terms) <= len(two.terms) else (two.terms, one.terms)
    if len(short) < _FEWEST_TERMS or short[0] not in long or not set(short).issubset(long):
        return False
    personal = one.authority.has_person and two.authority.has_person and not (one.errand or two.errand)
    return personal and one.session != two.session


def _in_order(found: list[Group], statements: Sequence[Statement], links: Links) -> list[Group]:
    """Each group that could be carried holds back those that may be making its point again."""
    near = _near(found, statements, links)
    waiting = [(-group.standing, place) for place, group in enumerate(found)]
    heapq.heapify(waiting)
    taken: dict[int, Group] = {}
    while waiting:
        queued, place = heapq.heappop(waiting)
        group = found[place]
        if group.standing < -queued:
            heapq.heappush(waiting, (-group.standing, place))
            continue
        taken[place] = group
        if _holds_back(group, statements):
            for other in (other for other in near[place] if other not in taken):
                found[other].novelty *= 1 - min(near[place][other], _MOST_HELD)
                found[other].rival = max(found[other].rival, (near[place][other], group.numbers[0]))
    return list(taken.values())


def _holds_back(group: Group, statements: Sequence[Statement]) -> bool:
    best = statements[group.numbers[0]]
    may_be_carried = best.authority.has_person and best.stands_alone and not best.errand
    return may_be_carried and chance(group.standing) >= _LEAST_TO_HOLD


def _near(found: list[Group], statements: Sequence[Statement], links: Links) -> Links:
    """The links of each group that may hold others back, by their places."""
    place_of = {number: place for place, group in enumerate(found) for number in group.numbers}
    near: Links = {place: {} for place, group in enumerate(found) if _holds_back(group, statements)}
    for place, group in enumerate(found):
        first = group.numbers[0]
        for number, link in links[first].items():
            other = place_of.get(number, place)
            # Between two claims, the keys tell whether one replaces the other.
            if other == place or (statements[first].claim and statements[number].claim):
                continue
            if place in near and link >= near[place].get(other, 0.0):
                near[place][other] = link
            if other in near and link >= near[other].get(place, 0.0):
                near[other][place] = link
    return near
