"""When an entry should be brought up, and when not."""

import re
from collections.abc import Sequence
from itertools import chain

from carryforward.entries.digest import Point
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.hook.words import key, words
from carryforward.store.records import Journal, TriggersEdited
from carryforward.text import Memo, file_name
from carryforward.text.terms import STOP_WORDS

_MOST_WORDS = 60
_MOST_FILES = 5
# An exception that the entry itself makes: "..., but that does not apply to the docs site".
_EXCEPTION = re.compile(
    r"\b(?:does(?: not|n['’]?t) apply (?:to|in|for)|except (?:for|in|on|under)) (?P<what>(?:[^,;:.()]|\.(?=\w)){2,60})",
    re.IGNORECASE,
)
_LONGEST_EXCEPTION = 3  # words
_KEYS_OF_PIECE = Memo(lambda piece: tuple(key(word) for word in words(piece) if word not in STOP_WORDS))


def add_triggers(entries: Sequence[Entry], points: Sequence[Point], history: History, journal: Journal) -> None:
    point_of = {statement.id: point for point in points for statement in point.statements}
    edits = _edited(entries, journal)
    for entry in entries:
        derived, exceptions = _derived(entry, point_of.get(entry.id)), _exceptions(entry.text)
        bring, never = edits.get(entry.id, (None, None))
        entry.bring_when = tuple(dict.fromkeys([*entry.bring_when, *derived])) if bring is None else bring
        entry.do_not_bring_when = (entry.do_not_bring_when or exceptions) if never is None else never


Written = tuple[tuple[str, ...] | None, tuple[str, ...] | None]


def _edited(entries: Sequence[Entry], journal: Journal) -> dict[str, Written]:
    """The person's latest `bring_when` and `do_not_bring_when` for each entry, or None where they wrote none."""
    owner = {name: entry.id for entry in entries for name in entry.ids}
    found: dict[str, Written] = {}
    for edit in journal.of(TriggersEdited):
        if name := owner.get(edit.target):
            bring, never = found.get(name, (None, None))
            found[name] = (
                bring if edit.bring_when is None else edit.bring_when,
                never if edit.do_not_bring_when is None else edit.do_not_bring_when,
            )
    return found


def with_own_triggers(entries: Sequence[Entry], journal: Journal) -> set[str]:
    """The ids of those whose `bring_when` the person wrote."""
    return {name for name, (bring, _) in _edited(entries, journal).items() if bring is not None}


def topic_words(text: str) -> list[str]:
    """One spelling of each word or identifier that says something of a topic."""
    return list({key(word): word for word in words(text) if word not in STOP_WORDS}.values())


def topic_keys(text: str) -> set[str]:
    return set(chain.from_iterable(map(_KEYS_OF_PIECE.__getitem__, text.split())))


def _derived(entry: Entry, point: Point | None) -> list[str]:
    """Each time that the person says it again, its words widen the triggers."""
    statements = point.statements if point else []
    said = topic_words(" ".join([entry.text, *(statement.text for statement in statements)]))
    files = dict.fromkeys(file_name(file) for statement in statements for file in statement.files)
    suggested = [trigger.casefold() for trigger in point.triggers] if point else []
    return [*suggested, *said[:_MOST_WORDS], *list(files)[:_MOST_FILES]]


def _exceptions(text: str) -> tuple[str, ...]:
    found = ([word for word in clause["what"].split() if topic_keys(word)] for clause in _EXCEPTION.finditer(text))
    return tuple(" ".join(named) for named in found if 0 < len(named) <= _LONGEST_EXCEPTION)
