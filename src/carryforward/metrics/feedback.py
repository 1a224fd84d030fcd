"""Misses and hand edits change an entry's carry value and its triggers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from carryforward.distill.rules.triggers import topic_words, with_own_triggers
from carryforward.distill.rules.weights import chance, log_odds
from carryforward.entries.digest import Digest
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Amend
from carryforward.metrics.hits_and_misses import Carried
from carryforward.metrics.restatements import Restatement, restatements
from carryforward.store.records import Journal
from carryforward.store.usage import Delivered
from carryforward.text import count
from carryforward.text.terms import terms

# In log-odds of the carry value.
_MISSED, _PINNED, _DROPPED = 1.0, 1.5, -2.0
_MOST_MISSES = 3
# An entry with this share of a dropped one's terms would only take its place and be dropped in turn.
_ALIKE = 0.6
_MOST_TASK_WORDS = 12
_Move = tuple[Entry, float, str]  # by how much, and why


def apply(entries: Sequence[Entry], history: History, journal: Journal) -> None:
    """In place, once the triggers have been derived."""
    carried = Carried(entries, journal)
    steps = (effect.step for effect in Ledger(journal).effects)
    named = {step.target for step in steps if isinstance(step, Amend) and step.carry_value is not None}
    set_by_hand = {carried.by_id[name].id for name in named & carried.by_id.keys()}
    for entry, shift, why in (*_misses(entries, history, journal, carried), *_pins_and_drops(entries)):
        if entry.id not in set_by_hand:
            entry.carry_value = round(5 * chance(log_odds(entry.carry_value / 5) + shift), 2)
            entry.reasons = entry.reasons | {"carry_value": (why, *entry.reasons.get("carry_value", ()))}


def _misses(entries: Sequence[Entry], history: History, journal: Journal, carried: Carried) -> Iterator[_Move]:
    """Only where something was delivered. Elsewhere no choice of ours was wrong, and a repeat counts already."""
    served = {delivery.session for delivery in journal.of(Delivered)}
    sessions = {digest.name: digest for digest in history.sessions if digest.session_id in served}
    restated: dict[str, list[Restatement]] = defaultdict(list)
    for one in restatements(history, sessions) if sessions else ():
        restated[one.again.session].append(one)
    missed: dict[str, list[list[str]]] = defaultdict(list)
    for name, found in restated.items():
        for entry, one in carried.misses(sessions[name], found):
            missed[entry.id].append(_words_that_should_have_cued(sessions[name], one))
    written = with_own_triggers(entries, journal)
    for name, times in missed.items():
        entry = carried.by_id[name]
        why = f"you had to say it again in {count(len(times), 'session')} that had not been given it"
        yield entry, _MISSED * min(len(times), _MOST_MISSES), why
        if name not in written:
            widened = (word for words in times[-_MOST_MISSES:] for word in words)
            entry.bring_when = tuple(dict.fromkeys([*entry.bring_when, *widened]))


def _words_that_should_have_cued(session: Digest, one: Restatement) -> list[str]:
    """Those of the restatement, and of the prompt before it, on which the agent went wrong."""
    events = [turn.event for turn in session.turns]
    place = events.index(one.again.event) if one.again.event in events else 0
    task = topic_words(session.turns[place - 1].span.quote)[:_MOST_TASK_WORDS] if place else []
    return [*topic_words(one.again.text), *task]


def _pins_and_drops(entries: Sequence[Entry]) -> Iterator[_Move]:
    dropped = [(entry, set(terms(entry.text))) for entry in entries if entry.kept is False]
    for entry in entries:
        if entry.kept is not None:
            yield (entry, _PINNED, "you pinned it") if entry.kept else (entry, _DROPPED, "you dropped it")
        elif dropped and (own := set(terms(entry.text))):
            twins = (other for other, theirs in dropped if len(own & theirs) >= _ALIKE * len(own | theirs))
            # What the person said later may be the very correction.
            if any(not _is_later(entry, other) for other in twins):
                yield entry, _DROPPED / 2, "you dropped an entry in nearly the same words"


def _is_later(entry: Entry, other: Entry) -> bool:
    return other.id in entry.supersedes or bool(entry.said and other.said and entry.said > other.said)
