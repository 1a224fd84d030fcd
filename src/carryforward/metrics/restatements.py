"""Finds where the person says again what an earlier session had heard.

A model sees that as it reads. For the rest there is a detector, which is tuned to be right and so misses most.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward.distill.model.distiller import is_again
from carryforward.distill.rules.likeness import differ
from carryforward.distill.rules.weights import Linear, chance
from carryforward.entries.digest import Statement
from carryforward.entries.draft import Draft
from carryforward.entries.history import History
from carryforward.entries.steps import Actor, Add, Support
from carryforward.kinds import Authority
from carryforward.metrics.pairs import Pair, pairs
from carryforward.text.likeness import share
from carryforward.text.phrases import Phrases, folded

WEIGHTS = Path(__file__).with_name("restatements.json")
_POSSIBLE = 0.25
_MOST_OF_IT = 0.6
# The person says so themselves.
_SAID_BEFORE = Phrases(
    """^again, once again, i told you, i already said, i already told, ive told you, i have told you, as i said before,
    like i said, i said before, how many times, 前にも, 言いました, 说过, 說過"""
)
_SHORT_TURN = 3  # statements


class Detector(Struct, frozen=True):
    model: Linear
    threshold: float


class Restatement(Struct, frozen=True):
    again: Statement
    earlier: Statement
    also: tuple[str, ...]  # the ids of other earlier statements that say the same


def restatements(
    history: History, drafts: Iterable[Draft] = (), read: Collection[str] = (), within: Collection[str] | None = None
) -> list[Restatement]:
    """In event order. `read` has the events that a model has read, and `within` the sessions to look in."""
    sessions = [one for one in history.sessions if within is None or one.name in within]
    unread = {one.name for one in sessions if not read or any(turn.event not in read for turn in one.turns)}
    found = [one for one in choose(pairs(history, unread), _shipped()) if one.again.event not in read] if unread else []
    names = {one.name for one in sessions}
    found += [one for draft in drafts for one in _seen_by_a_model(draft) if one.again.session in names]
    return sorted(found, key=lambda one: (history.index[one.again.session], one.again.position))


def _seen_by_a_model(draft: Draft) -> Iterator[Restatement]:
    """Once a session. A model may be wrong about what came before, so an earlier session must have a quote too."""
    quoted = [one for one in draft.statements if one.actor is Actor.MODEL]
    sessions = {one.words.session for one in quoted[:1]}
    for one in quoted[1:]:
        is_said_again = isinstance(one.step, Add | Support) and is_again(one.step)
        if is_said_again and one.words.session not in sessions and one.words.authority is Authority.PERSON:
            sessions.add(one.words.session)
            yield Restatement(one.words, quoted[0].words, ())


def possible_restatements(history: History) -> list[Restatement]:
    """The next most likely. Too many are wrong to count them, but a person can tell at a glance."""
    return doubtful(list(pairs(history)), _shipped())


def doubtful(found: Sequence[Pair], detector: Detector) -> list[Restatement]:
    sure = {one.again.event for one in choose(found, detector)}
    return [one for one in choose(found, Detector(detector.model, _POSSIBLE)) if one.again.event not in sure]


def choose(found: Iterable[Pair], detector: Detector) -> list[Restatement]:
    """A turn restates one thing, and a session restates each thing once."""
    alike: dict[str, list[tuple[float, Pair]]] = defaultdict(list)
    for pair in found:
        if (value := score(pair, detector.model)) >= detector.threshold:
            alike[pair.again.statement.id].append((value, pair))
    chosen: dict[str, Restatement] = {}
    taken: set[tuple[str, str]] = set()
    for scored in sorted(alike.values(), key=lambda scored: -max(value for value, _ in scored)):
        again = scored[0][1].again.statement
        best, *others = (pair.earlier.statement for _, pair in sorted(scored, key=lambda row: -row[0]))
        things = {(again.session, name) for name in (again.event, best.id, *(other.id for other in others))}
        if taken.isdisjoint(things):
            chosen[again.id] = Restatement(again, best, tuple(other.id for other in others))
            taken |= things
    return [chosen[name] for name in alike if name in chosen]


def score(pair: Pair, model: Linear) -> float:
    plain = by_rule(pair)
    return chance(model.log_odds(pair.signals)) if plain is None else float(plain)


def by_rule(pair: Pair) -> bool | None:
    """None where no rule can tell."""
    if pair.is_one_conversation:
        return False
    again, earlier = pair.again.statement, pair.earlier.statement
    one, two = again.claim, earlier.claim
    if one and two and one.key and one.key == two.key:
        if differ(again, earlier):
            return False  # a change of mind
        if one.standing or one.marked:
            return True
    shorter, longer = sorted((pair.again.terms, pair.earlier.terms), key=len)
    repeats = len(shorter & longer) >= 2 and share(shorter, longer) >= _MOST_OF_IT
    if repeats and _SAID_BEFORE.search(folded(again.span.quote)):
        return True
    if not pair.is_copy:
        return None
    # Nearly the same words are an errand or a pasted template, unless they are a short rule or correction.
    insists = "a correction" in again.salience_reasons or "always" in pair.again.families
    insists |= bool(one and (one.standing or one.marked))
    return insists and pair.again.neighbours <= _SHORT_TURN and not differ(again, earlier)


@cache
def _shipped() -> Detector:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Detector)
