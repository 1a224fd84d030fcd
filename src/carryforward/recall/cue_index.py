"""The rows by which a prompt finds entries and episodes. `hook.matching` adds up their weights."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, repeat
from pathlib import Path

from msgspec import Struct

from carryforward.distill.rules.triggers import topic_keys
from carryforward.distill.rules.weights import Linear
from carryforward.entries.digest import Turn
from carryforward.entries.entry import Entry, Ref, first_line
from carryforward.entries.history import History
from carryforward.hook.conditions import BRANCH, is_a_word, is_glob
from carryforward.hook.shapes import Cueing, Line
from carryforward.hook.table import CUEING, EPISODE, EPISODE_WORD, GLOBS, PHRASE, STANDING, WORD
from carryforward.hook.words import key, keys, stem
from carryforward.recall.common_words import COMMON
from carryforward.recall.fence import defused
from carryforward.recall.pointers import Pointer
from carryforward.text.terms import STOP_WORDS

SHIPPED_WEIGHTS = Path(__file__).with_name("cue_weights.json")
# Where a word was found: in the entry's triggers, in the rest of its turn, in the turns before, or in the reply.
OWN, TURN, BEFORE, REPLY = "own", "turn", "before", "reply"
_TURNS_BEFORE = 2
_KEPT_IF_COMMON = 0.3  # the share of its weight that a word keeps if it is common anywhere
_STOP_KEYS = frozenset(map(key, STOP_WORDS))
_MOST_TURNS = 2000  # the latest; more would tell no better which words are rare
_LEAST_TEXTS = 30  # in a younger project, no word is known to be rare
_FEW_ENTRIES = 30
# A word that more entries have tells none of them apart, and reading them all would slow the hook.
_LONGEST_POSTING = 60
_LEAST_TASK_WEIGHT = 2.0  # about three rare words
_POINTER = 'A similar task came up before: "{task}" ({ref}). `carry note TASK` tells how it went.'


class CueWeights(Struct, forbid_unknown_fields=True):
    places: dict[str, float]  # of a shared word, by where it was found
    standing: Linear  # an entry's merit, whatever the prompt
    cueing: Cueing
    crowding: float = 0  # of `crowd`, by which the best entry needs more


def crowd(entries: int) -> float:
    """Among more entries, the best fit to any prompt is better by chance alone."""
    return math.log1p(entries / _FEW_ENTRIES)


class CueIndex:
    def __init__(self, entries: Sequence[Entry], history: History) -> None:
        """`entries` are those that can be cued."""
        self._entries, self._history = entries, history
        self._turns = {digest.name: digest.turns for digest in history.sessions}
        latest = [turn for turns in self._turns.values() for turn in turns][-_MOST_TURNS:]
        self._said = {turn.event: _keys_of(turn) for turn in latest}
        self._own = {entry.id: _own_keys(entry) for entry in entries}
        texts = [*self._said.values(), *self._own.values()]
        counts, size = Counter(chain.from_iterable(texts)), len(texts) + _LEAST_TEXTS
        self._rarity = {word: math.log(size / (1 + count), size) for word, count in counts.items()}
        self._weights = self._rarity | {word: self._rarity.get(word, 1.0) * _KEPT_IF_COMMON for word in COMMON}

    def entry_rows(self, written: Collection[str], weights: CueWeights) -> dict[str, object]:
        """`written` names the entries whose triggers are the person's own, each of which fires by itself."""
        rules: dict[str, list[tuple[str, str]]] = defaultdict(list)
        postings: dict[str, dict[str, float]] = defaultdict(dict)
        cueing, more = weights.cueing.copy(), weights.crowding * crowd(len(self._entries))
        cueing["least"] = round(cueing["least"] + more, 3)
        cueing["least_to_follow"] = round(cueing["least_to_follow"] + more, 3)
        rows: dict[str, object] = {CUEING: cueing}
        for entry in self._entries:
            if entry.id not in written:
                rows[STANDING + entry.id] = round(weights.standing.log_odds(self.standing(entry)), 3)
                for place, found in self.words_of(entry).items():
                    # Negative: it adds to a match, but is no trigger.
                    weight = weights.places[place] * (1 if place == OWN else -1)
                    for word, share in found.items():
                        posting = postings[word]
                        posting[entry.id] = posting.get(entry.id, 0) + share * weight
                continue
            for trigger in entry.bring_when:
                needed = [key for piece in trigger.split() if is_a_word(piece) for key in keys(piece)]
                # Without a word to look it up by, it is tried on every prompt.
                is_indexed = needed and not is_glob(trigger) and not trigger.startswith(BRANCH)
                rules[PHRASE + max(needed, key=len) if is_indexed else GLOBS].append((trigger, entry.id))
        return rows | rules | self.word_rows(postings)

    def word_rows(self, postings: dict[str, dict[str, float]]) -> dict[str, object]:
        """Every word that is known: its weight, whether it tells of this project, and the entries that have it."""
        rows: dict[str, object] = {WORD + word: [0, False, {}] for word in _STOP_KEYS}
        for word in self._rarity.keys() | ((postings.keys() | COMMON) - _STOP_KEYS):
            rows[WORD + word] = [round(self._weight(word), 2), word not in COMMON, _capped(postings.get(word, {}))]
        return rows

    def words_of(self, entry: Entry) -> dict[str, dict[str, float]]:
        """For each place, its words as a vector of about unit length."""
        own, around, before, reply = self._own[entry.id], set(keys(" ".join(entry.bring_when))), set[str](), set[str]()
        for ref in filter(None, (Ref.parse(span.ref) for span in entry.provenance)):
            if after := bisect_right(self._turns.get(ref.name, ()), ref.first, key=_line_of):
                turns = self._turns[ref.name][max(0, after - 1 - _TURNS_BEFORE) : after]
                around |= self._keys_of(turns[-1])
                before.update(*map(self._keys_of, turns[:-1]))
                before.update(*(topic_keys(turn.outcome) for turn in turns[-2:-1]))
                reply |= topic_keys(turns[-1].outcome)
        places = {OWN: own, TURN: around - own, BEFORE: before - own, REPLY: reply - own}
        return {place: self._vector(words) for place, words in places.items()}

    def standing(self, entry: Entry) -> dict[str, float]:
        refs = filter(None, (Ref.parse(span.ref) for span in entry.provenance))
        latest = max((self._history.index.get(ref.name, -1) for ref in refs), default=-1)
        return {
            "carry value": entry.carry_value,
            "newness": 1 / (len(self._history.sessions) - latest),
            entry.kind.value: 1,
        }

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
                    postings[word][str(number)] = self._weight(word) / whole
        return rows | {EPISODE_WORD + word: _capped(found) for word, found in postings.items()}

    def _keys_of(self, turn: Turn) -> set[str]:
        return self._said.get(turn.event) or _keys_of(turn)

    def _vector(self, words: set[str]) -> dict[str, float]:
        length = math.sqrt(self._mass(words) + 2)
        return {word: self._weights.get(word, 1.0) / length for word in words}

    def _weight(self, word: str) -> float:
        return self._weights.get(word, 1.0)

    def _mass(self, words: Iterable[str]) -> float:
        return math.fsum(map(self._weights.get, words, repeat(1.0)))


def _own_keys(entry: Entry) -> set[str]:
    """A file's name counts whole: its parts are only nearby."""
    return {
        word for trigger in entry.bring_when for word in (topic_keys(trigger) if " " in trigger else [key(trigger)])
    }


def _keys_of(turn: Turn) -> set[str]:
    return topic_keys(turn.span.quote) | set(map(stem, turn.terms))


def _line_of(turn: Turn) -> int:
    return first_line(turn.span.ref)


def _capped(weights: dict[str, float]) -> dict[str, float]:
    if len(weights) > _LONGEST_POSTING:
        weights = dict(sorted(weights.items(), key=lambda posting: -abs(posting[1]))[:_LONGEST_POSTING])
    return {name: round(weight, 2) for name, weight in weights.items()}
