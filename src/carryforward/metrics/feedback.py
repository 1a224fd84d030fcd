"""Misses and hand edits change an entry's carry value and its triggers."""

from collections import defaultdict
from collections.abc import Iterator

from carryforward.distill.model.answered import events_read
from carryforward.distill.rules.triggers import topic_words
from carryforward.entries.digest import Digest
from carryforward.entries.draft import Drafts
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.entries.steps import Rate, Signed
from carryforward.metrics.hits_and_misses import Carried
from carryforward.metrics.restatements import Restatement, restatements
from carryforward.store.records import Journal
from carryforward.store.usage import Delivered
from carryforward.text import count, likeness

# In log-odds of the carry value.
_MISSED, _PINNED, _DROPPED = 1.0, 1.5, -2.0
_MOST_MISSES = 3
# An entry with this overlap with a dropped one would only take its place and be dropped in turn.
_ALIKE = 0.75
_MOST_TASK_WORDS = 12


def shifts(drafts: Drafts, history: History, journal: Journal) -> Iterator[Signed]:
    """Once the triggers have been derived."""
    for step in (*_misses(drafts, history, journal), *_pins_and_drops(drafts)):
        yield Signed(step=step)


def _misses(drafts: Drafts, history: History, journal: Journal) -> Iterator[Rate]:
    """Only where something was delivered. Elsewhere no choice of ours was wrong, and a repeat counts already."""
    served = {delivery.session for delivery in journal.of(Delivered)}
    sessions = {digest.name: digest for digest in history.sessions if digest.session_id in served}
    if not sessions:
        return
    restated: dict[str, list[Restatement]] = defaultdict(list)
    for one in restatements(history, drafts, events_read(journal), sessions):
        restated[one.again.session].append(one)
    carried = Carried(list(drafts), journal)
    missed: dict[str, list[list[str]]] = defaultdict(list)
    for name, found in restated.items():
        for entry, one in carried.misses(sessions[name], found):
            missed[entry.id].append(_words_that_should_have_cued(sessions[name], one))
    for name, times in missed.items():
        widened = (word for words in times[-_MOST_MISSES:] for word in words)
        yield Rate(
            target=name,
            shift=_MISSED * min(len(times), _MOST_MISSES),
            reasons=(f"you had to say it again in {count(len(times), 'session')} that had not been given it",),
            bring_when=tuple(dict.fromkeys([*drafts[name].bring_when, *widened])),
        )


def _words_that_should_have_cued(session: Digest, one: Restatement) -> list[str]:
    """Those of the restatement, and of the prompt before it, on which the agent went wrong."""
    events = [turn.event for turn in session.turns]
    place = events.index(one.again.event) if one.again.event in events else 0
    task = topic_words(session.turns[place - 1].span.quote)[:_MOST_TASK_WORDS] if place else []
    return [*topic_words(one.again.text), *task]


def _pins_and_drops(drafts: Drafts) -> Iterator[Rate]:
    dropped = [entry for entry in drafts if entry.kept is False]
    for entry in drafts:
        if entry.kept is not None:
            shift, why = (_PINNED, "you pinned it") if entry.kept else (_DROPPED, "you dropped it")
            yield Rate(target=entry.name, shift=shift, reasons=(why,))
            continue
        twins = (other for other in dropped if likeness.overlap(entry.text, other.text) >= _ALIKE)
        # What the person said later may be the very correction.
        if any(drafts.get(other.superseded_by) is not entry and not _is_later(entry, other) for other in twins):
            yield Rate(
                target=entry.name, shift=_DROPPED / 2, reasons=("you dropped an entry in nearly the same words",)
            )


def _is_later(entry: Entry, other: Entry) -> bool:
    return bool(entry.said and other.said and entry.said > other.said)
