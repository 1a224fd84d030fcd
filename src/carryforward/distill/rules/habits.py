"""What the person adds to one task after another. That shows in any language, whatever its grammar."""

from collections import Counter
from collections.abc import Iterable, Sequence

from carryforward.distill.rules import plainness
from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.entries.digest import Form, Statement
from carryforward.entries.history import History
from carryforward.kinds import Authority
from carryforward.text import likeness, tokens

LABEL = "Asked for again and again: "
_FEWEST_SESSIONS, _FEWEST_TASKS = 3, 5  # either is enough
_FEWEST_TERMS, _LONGEST = 3, 45  # terms; tokens
_LONGEST_TURN = 45  # terms; a longer one that comes again is a template
_NEARLY_THE_SAME, _ANOTHER_TASK = 0.7, 0.5  # overlaps

Turns = dict[str, tuple[tuple[str, ...], tuple[str, ...]]]  # by event: the terms of the turn before, and its own


def repeated(history: History) -> set[str]:
    """The ids of the statements that may be part of one."""
    typed = [one for one in history.statements if _may_be_one(one)]
    times = Counter(one.terms for one in typed)
    return {one.id for one in typed if times[one.terms] > 1}


def is_habit(statements: Sequence[Statement], turns: Turns) -> bool:
    """A request that is only tried again, or copied with its conversation, comes with the same task each time."""
    lead = statements[0]
    if len(statements) < _FEWEST_SESSIONS or not _may_be_one(lead) or not lead.stands_alone:
        return False
    if plainness.is_of_its_moment(lead.text) or "http" in lead.text or "symptom" in FAMILIES.find(lead.text):
        return False
    near = [one for one in filter(_may_be_one, statements) if likeness.overlap(one.text, lead.text) >= _NEARLY_THE_SAME]
    near = [one for one in near if one.event in turns and len(turns[one.event][1]) <= _LONGEST_TURN]
    beside = _different([set(turns[one.event][1]) - set(one.terms) for one in near])
    by_session = {one.session: {*turns[one.event][0], *turns[one.event][1]} - set(one.terms) for one in near}
    return beside >= _FEWEST_TASKS or _different(by_session.values()) >= _FEWEST_SESSIONS


def turns_of(history: History) -> Turns:
    return {
        turn.event: (digest.turns[number - 1].terms if number else (), turn.terms)
        for digest in history.sessions
        for number, turn in enumerate(digest.turns)
    }


def _different(tasks: Iterable[set[str]]) -> int:
    found: list[set[str]] = []
    for task in tasks:
        if task and all(likeness.overlap(task, other) < _ANOTHER_TASK for other in found):
            found.append(task)
    return len(found)


def _may_be_one(one: Statement) -> bool:
    is_typed = one.form is Form.SAID and one.authority is Authority.PERSON
    return is_typed and len(one.terms) >= _FEWEST_TERMS and tokens(one.text) <= _LONGEST
