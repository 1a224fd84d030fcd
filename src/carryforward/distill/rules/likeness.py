"""Which statements are about the same thing, and whether two of them say the same about it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

from carryforward.claims import conditions, roles
from carryforward.distill.rules.signals import Signals
from carryforward.distill.rules.weights import Linear, chance
from carryforward.entries.digest import Statement
from carryforward.text.likeness import share, texts_differ
from carryforward.text.terms import stem, term_set

# Other words for one concern, so that "add tests first" finds "use TDD".
_CONCERNS = """
    doc docs documentation document readme changelog wiki
    test tdd coverage spec unit e2e
    commit stage unstaged
    branch pr main master merge
    review reviewer feedback
    lint format linter ci typecheck
    plan approve proposal propose confirm explain
    simple minimal yagni concise dry duplicate reuse overkill complexity
    release version publish bump tag
    deploy production staging host
    secret env token credential password
    mobile phone touch tablet responsive
    english translate language localize
    mock stub fake fixture
    compatible compatibility backward breaking legacy
    issue todo backlog ticket
"""
_CONCERN_OF = {stem(word): line.split()[0] for line in _CONCERNS.split("\n") for word in line.split()}
_NO_CONCERNS = frozenset[str]()
_LEAST_STATEMENTS = 200  # a young project's few statements say nothing of which words are rare
_LONGEST_POSTING = 60
_MOST_NEIGHBOURS = 24
_MOST_OF_TURN = 6
_LEAST_OVERLAP = 0.06
_ONE_RULE = 0.6  # the share of a rule's terms that another has, where it says the same
# They say how a thing is meant, and not what it is.
FRAME = term_set(
    """always never use using remember please make sure should must want prefer avoid keep go going decided drop
    siempre nunca sempre toujours jamais immer niemals всегда никогда 今後 次回 毎回 以后 以後 永远 永遠"""
)


class Likeness:
    """Compares statements by the rare terms that they share."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        """`statements` are strongest first. The agent's own can be looked up, but are never found."""
        self.statements = statements
        personal = [(number, one) for number, one in enumerate(statements) if one.authority.has_person]
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._in_turn: dict[tuple[str, int], list[int]] = defaultdict(list)
        for number, statement in personal:
            self._in_turn[statement.session, statement.turn].append(number)
            for term in statement.terms:
                self._holders[term].append(number)
        size = max(_LEAST_STATEMENTS, len(personal))
        self.rarest = math.log(1 + size)
        self._rarity = {term: math.log(1 + size / len(numbers)) for term, numbers in self._holders.items()}
        for numbers in self._holders.values():
            del numbers[_LONGEST_POSTING:]
        # As if each had one more rare term, so that two short sentences are not alike for one shared word.
        self._lengths = [math.hypot(self.rarest, *self.rarities(statement.terms)) for statement in statements]
        self.concerns = [concerns_in(statement.terms) for statement in statements]

    def rarities(self, terms: Iterable[str]) -> Iterator[float]:
        return map(self._rarity.get, terms, repeat(self.rarest))

    def neighbours(self, number: int) -> dict[int, float]:
        """The statements most like this one, and how much each overlaps with it."""
        own, lengths = self.statements[number], self._lengths
        shared: dict[int, float] = {}
        for term, rarity in zip(own.terms, self.rarities(own.terms), strict=True):
            weight = rarity**2 / lengths[number]
            for other in self._holders.get(term, ()):
                shared[other] = shared[other] + weight if other in shared else weight
        shared.pop(number, None)
        near = {other: part for other, total in shared.items() if (part := total / lengths[other]) >= _LEAST_OVERLAP}
        if len(near) > _MOST_NEIGHBOURS:
            # Of equals, the stronger statement.
            best = sorted(sorted(near), key=near.__getitem__, reverse=True)[:_MOST_NEIGHBOURS]
            near = {other: near[other] for other in best}
        # A turn often makes one point in several sentences that share no word.
        for other in self._in_turn[own.session, own.turn][:_MOST_OF_TURN] if own.authority.has_person else ():
            if other != number:
                near[other] = shared.get(other, 0.0) / lengths[other]
        return near

    def links(self, number: int, overlaps: dict[int, float], same: Linear) -> dict[int, float]:
        """The chance that each neighbour makes the same point."""
        session, concerns, found = self.statements[number].session, self.concerns[number], {}
        bias, by_overlap, by_root = same.bias, same.weights.get("overlap", 0), same.weights.get("some_overlap", 0)
        for other, overlap in overlaps.items():
            if self.statements[other].session == session or not concerns.isdisjoint(self.concerns[other]):
                found[other] = chance(same.log_odds(self.pair(number, other, overlap)))
            else:  # most pairs, and they have only these two signals
                found[other] = chance(bias + by_overlap * overlap + by_root * math.sqrt(overlap))
        return found

    def pair(self, number: int, other: int, overlap: float) -> Signals:
        """What there is to say of two neighbours."""
        one, two = self.statements[number], self.statements[other]
        together = one.session == two.session
        same_turn = together and one.turn == two.turn
        concerns, root = (self.concerns[number], self.concerns[other]), math.sqrt(overlap)
        common = len(concerns[0] & concerns[1]) if concerns[0] else 0
        return {
            "overlap": overlap,
            "some_overlap": root,
            "same_session": together,
            "same_turn": same_turn,
            "same_turn_overlap": same_turn * root,
            "near_sentences": same_turn and 1 / max(1, abs(one.position - two.position)),
            "near_turns": together and 1 / (1 + abs(one.turn - two.turn)),
            "same_concern": common and common / (1 + len(concerns[0] | concerns[1])),
        }


def differ(one: Statement, two: Statement) -> bool:
    """Whether two like statements say different things. Merging those would lose one of them."""
    if one.claim and two.claim and one.claim.key and two.claim.key:
        return (one.claim.key, one.claim.value, one.claim.negated) != (
            two.claim.key,
            two.claim.value,
            two.claim.negated,
        )
    if conditions.is_bounded(one.text) != conditions.is_bounded(two.text):  # a reminder's end is not the rule's
        return True
    if roles.clash(one.text, two.text):
        return True
    if one.plain and two.plain and one.session == two.session and one.text != two.text:
        # People list their rules side by side, so here nearness is no sign.
        short, long = sorted((set(one.terms) - FRAME, set(two.terms) - FRAME), key=len)
        if share(short, long) < _ONE_RULE:
            return True
    return texts_differ(one.text, two.text, set(one.terms), set(two.terms))


def concerns_in(said: Iterable[str]) -> frozenset[str]:
    found = _CONCERN_OF.keys() & said
    return frozenset(map(_CONCERN_OF.__getitem__, found)) if found else _NO_CONCERNS
