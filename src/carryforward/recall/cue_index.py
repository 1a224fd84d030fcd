"""The rows by which a prompt finds entries and episodes. `hook.matching` adds up their weights."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from heapq import nlargest

from carryforward.distill.triggers import topic_keys
from carryforward.hook.conditions import BRANCH, is_glob
from carryforward.hook.shapes import Line
from carryforward.hook.table import EPISODE, EPISODE_WORD, GLOBS, PHRASE, WORD
from carryforward.hook.words import key, keys, stem
from carryforward.recall.common_words import COMMON
from carryforward.recall.fence import defused
from carryforward.recall.pointers import Pointer
from carryforward.records.digest import Turn
from carryforward.records.entry import Entry, Ref
from carryforward.records.history import History

# Shares of a word's weight: for being common anywhere, and for only having been near the entry when it was said.
_COMMON, _NEARBY = 0.3, 0.4
# An entry counts for less as these powers of its length and of its rank by carry value, and for more when it is new.
_LENGTH, _RANK, _NEWEST = 0.25, 0.07, 0.1
_LEAST_TEXTS = 30  # in a younger project, no word is known to be rare
# A word that more entries have tells none of them apart, and reading them all would slow the hook.
_LONGEST_POSTING = 60
_LEAST_TASK_WEIGHT = 2.0  # about three rare words
_POINTER = 'A similar task came up before: "{task}" ({ref}). `carry note TASK` tells how it went.'


class CueIndex:
    def __init__(self, entries: Sequence[Entry], history: History) -> None:
        """`entries` are those that can be cued, highest carry value first."""
        self._entries, self._history = entries, history
        self._turns = {digest.name: digest.turns for digest in history.sessions}
        self._lines = {name: [_line(turn.span.ref) for turn in turns] for name, turns in self._turns.items()}
        self._said = {turn.event: _keys_of(turn) for turns in self._turns.values() for turn in turns}
        self._own = {entry.id: _own_keys(entry) for entry in entries}
        texts = [*self._said.values(), *self._own.values()]
        counts, size = Counter(word for text in texts for word in text), len(texts) + _LEAST_TEXTS
        self._rarity = {word: math.log(size / (1 + count), size) for word, count in counts.items()}

    def entry_rows(self, written: Collection[str]) -> dict[str, object]:
        """`written` names the entries whose triggers are the person's own, each of which fires by itself."""
        rules: dict[str, list[tuple[str, str]]] = defaultdict(list)
        postings: dict[str, dict[str, float]] = defaultdict(dict)
        for rank, entry in enumerate(self._entries, 1):
            if entry.id not in written:
                for word, weight in self._weights(entry, rank).items():
                    postings[WORD + word][entry.id] = weight
                continue
            for trigger in entry.bring_when:
                if is_glob(trigger) or trigger.startswith(BRANCH):
                    rules[GLOBS].append((trigger, entry.id))
                elif found := keys(trigger):
                    rules[PHRASE + max(found, key=len)].append((trigger, entry.id))
        return {**rules, **_capped(postings)}

    def episode_rows(self, pointers: Sequence[Pointer]) -> dict[str, object]:
        """A word's weight is its share of the task, so the sum says how much of the task a prompt repeats."""
        rows: dict[str, object] = {}
        postings: dict[str, dict[str, float]] = defaultdict(dict)
        for number, pointer in enumerate(reversed(pointers)):
            own = topic_keys(pointer.task)
            if (whole := self._mass(own)) >= _LEAST_TASK_WEIGHT:
                text = _POINTER.format(task=pointer.task, ref=pointer.ref)
                rows[f"{EPISODE}{number}"] = Line(id=pointer.ref, text=defused(text), said_in=[pointer.session_id])
                for word in own:
                    postings[EPISODE_WORD + word][str(number)] = self._weight(word) / whole
        return rows | _capped(postings)

    def _weights(self, entry: Entry, rank: int) -> dict[str, float]:
        """Negative for a word that adds to a match, but cannot make one."""
        own, nearby, latest = self._own[entry.id], set(keys(" ".join(entry.bring_when))), -1
        for ref in filter(None, (Ref.parse(span.ref) for span in entry.provenance)):
            latest = max(latest, self._history.index.get(ref.name, -1))
            if after := bisect_right(self._lines.get(ref.name, ()), ref.first):
                turn = self._turns[ref.name][after - 1]
                nearby |= self._said[turn.event] | topic_keys(turn.outcome)
        newness = 1 + _NEWEST / (len(self._history.sessions) - latest)
        scale = newness / (self._mass(own) + 2) ** _LENGTH / rank**_RANK
        weights = {word: -_NEARBY * scale * self._weight(word) for word in nearby}
        return weights | {word: scale * self._weight(word) * (-1 if word in COMMON else 1) for word in own}

    def _weight(self, word: str) -> float:
        return self._rarity.get(word, 1.0) * (_COMMON if word in COMMON else 1)

    def _mass(self, words: Iterable[str]) -> float:
        return math.fsum(map(self._weight, words))


def _own_keys(entry: Entry) -> set[str]:
    """A file's name counts whole: its parts are only nearby."""
    return {
        word for trigger in entry.bring_when for word in (topic_keys(trigger) if " " in trigger else [key(trigger)])
    }


def _keys_of(turn: Turn) -> set[str]:
    return topic_keys(turn.span.quote) | set(map(stem, turn.terms))


def _line(ref: str) -> int:
    return found.first if (found := Ref.parse(ref)) else 0


def _capped(postings: dict[str, dict[str, float]]) -> dict[str, object]:
    heaviest = {word: nlargest(_LONGEST_POSTING, weights.items(), _size) for word, weights in postings.items()}
    return {word: {name: round(weight, 3) for name, weight in kept} for word, kept in heaviest.items()}


def _size(posting: tuple[str, float]) -> float:
    return abs(posting[1])
