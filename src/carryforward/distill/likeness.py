"""Which statements are about the same thing, and whether two of them say the same about it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from carryforward.distill.signals import Signals
from carryforward.distill.word_lists import Phrases, folded, words
from carryforward.records.digest import Statement
from carryforward.terms import stem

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
_NEGATION = Phrases(
    "no, not, never, dont, doesnt, shouldnt, wont, cant, avoid, stop, without, ない, ません, 禁止, 不, 别, 別"
)
# Numbers, and names that are quoted or look like code: where two rules differ in these, they differ.
_LITERAL = re.compile(r"\d+(?:\.\d+)*|[`'\"]([^`'\"\s]{1,40})[`'\"]|\w{0,40}_\w{0,40}")
_PARALLEL = 0.6
_LEAST_STATEMENTS = 200  # a young project's few statements say nothing of which words are rare
_LONGEST_POSTING = 60
_MOST_NEIGHBOURS = 24
_MOST_OF_TURN = 6
_LEAST_OVERLAP = 0.06


class Likeness:
    """Compares statements by the rare terms that they share."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        """`statements` are strongest first. The agent's own can be looked up, but are never found."""
        self.statements = statements
        holders: dict[str, list[int]] = defaultdict(list)
        for number, statement in enumerate(statements):
            for term in statement.terms if statement.authority.has_person else ():
                holders[term].append(number)
        size = max(_LEAST_STATEMENTS, sum(statement.authority.has_person for statement in statements))
        self._rarest = math.log(1 + size)
        self._rarity = {term: math.log(1 + size / len(numbers)) for term, numbers in holders.items()}
        self._holders = {term: numbers[:_LONGEST_POSTING] for term, numbers in holders.items()}
        self._in_turn: dict[tuple[str, int], list[int]] = defaultdict(list)
        for number, statement in enumerate(statements):
            if statement.authority.has_person:
                self._in_turn[statement.session, statement.turn].append(number)
        # As if each had one more rare term, so that two short sentences are not alike for one shared word.
        self._lengths = [math.hypot(self._rarest, *map(self.rarity, statement.terms)) for statement in statements]
        self.concerns = [{_CONCERN_OF[term] for term in one.terms if term in _CONCERN_OF} for one in statements]

    def rarity(self, term: str) -> float:
        return self._rarity.get(term, self._rarest)

    def neighbours(self, number: int) -> dict[int, float]:
        """The statements most like this one, and how much each overlaps with it."""
        shared: dict[int, float] = defaultdict(float)
        for term in self.statements[number].terms:
            weight = self.rarity(term) ** 2 / self._lengths[number]
            for other in self._holders.get(term, ()):
                shared[other] += weight
        shared.pop(number, None)
        lengths = self._lengths
        near = [(-part, other) for other, total in shared.items() if (part := total / lengths[other]) >= _LEAST_OVERLAP]
        overlaps = {other: -overlap for overlap, other in sorted(near)[:_MOST_NEIGHBOURS]}
        # A turn often makes one point in several sentences that share no word.
        own = self.statements[number]
        for other in self._in_turn[own.session, own.turn][:_MOST_OF_TURN] if own.authority.has_person else ():
            if other != number:
                overlaps[other] = shared.get(other, 0.0) / self._lengths[other]
        return overlaps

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
    return texts_differ(one.text, two.text, set(one.terms), set(two.terms))


def texts_differ(one: str, two: str, terms_of_one: set[str], terms_of_two: set[str]) -> bool:
    if bool(_NEGATION.search(folded(one))) != bool(_NEGATION.search(folded(two))):
        return True
    literals = [{found[1] or found[0] for found in _LITERAL.finditer(text)} for text in (one, two)]
    if literals[0] - literals[1] and literals[1] - literals[0]:
        return True
    # One frame with other words in it is another rule. A restatement changes the frame instead.
    said = [words(text) if text.isascii() else list(text) for text in (one, two)]
    if not (terms_of_one - terms_of_two and terms_of_two - terms_of_one):
        return said[0] != said[1] and Counter(said[0]) == Counter(said[1])  # "A, not B" and "B, not A"
    return SequenceMatcher(None, said[0], said[1]).ratio() >= _PARALLEL


def concerns_in(said: set[str]) -> set[str]:
    return {_CONCERN_OF[term] for term in said if term in _CONCERN_OF}
