"""Which later work touched an entry. It is read from the work itself, never from what was delivered.

So an entry that ranking has buried, or that has been archived, has the same chance of being used as any other.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from carryforward.entries.digest import Turn
from carryforward.entries.draft import Draft
from carryforward.entries.entry import Ref
from carryforward.entries.history import UNDATED, History
from carryforward.entries.steps import Signed
from carryforward.text import file_name
from carryforward.text.terms import terms

# snake_case, camelCase, dotted.names and paths.
_IDENTIFIER = re.compile(r"\b[A-Za-z][A-Za-z0-9]{0,40}(?:[_./][A-Za-z]|(?<=[a-z])[A-Z])[\w./]{1,80}")
_TOPIC_TERMS = 3
# A term or file that is in more than this share of turns is no sign of any one entry.
_COMMON = 0.1
_ALWAYS_RARE = 5  # turns


class Work:
    """The turns of the sessions in which a person worked. A set of turns is an integer with one bit for each."""

    def __init__(self, history: History) -> None:
        self.sessions = [digest for digest in history.sessions if digest.worked]
        self.turns: list[Turn] = []
        self._starts: list[int] = []
        self._numbers = [history.index[digest.name] for digest in self.sessions]
        self._times = [digest.started or UNDATED for digest in self.sessions]
        self._by_term: dict[str, int] = defaultdict(int)
        self._by_file: dict[str, int] = defaultdict(int)
        for digest in self.sessions:
            self._starts.append(len(self.turns))
            for turn in digest.turns:
                bit = 1 << len(self.turns)
                self.turns.append(turn)
                for term in {*turn.terms, *terms(turn.outcome)}:
                    self._by_term[term] |= bit
                for path in turn.changed:
                    self._by_file[path] |= bit
                    self._by_file[file_name(path)] |= bit
        self._most = max(_ALWAYS_RARE, _COMMON * len(self.turns))

    def said_by(self, draft: Draft) -> int:
        """How many of the sessions had begun when the draft was last said."""
        return self._place(draft.latest)

    def _place(self, said: Signed) -> int:
        time, number, _ = said.moment
        return bisect_right(self._numbers, number) if number >= 0 else self.begun_by(time)

    def begun_by(self, time: datetime) -> int:
        return bisect_right(self._times, time)

    def uses(self, draft: Draft) -> Iterator[int]:
        """The later sessions that touched its files, its identifiers or its topic, latest first, counted from 1."""
        touched = self.sharing(self.rare(set(terms(draft.text))), _TOPIC_TERMS)
        files = [self._by_file.get(path, 0) for said in draft.statements for path in said.words.files]
        for name in _IDENTIFIER.findall(draft.text):
            parts = set(terms(name))
            files += [self._by_file.get(name.rstrip("."), 0), self.sharing(parts, len(parts))]
        for turns in files:
            touched |= turns if turns.bit_count() <= self._most else 0
        floor = self.said_by(draft)
        while touched and (session := bisect_right(self._starts, touched.bit_length() - 1)) > floor:
            yield session
            touched &= (1 << self._starts[session - 1]) - 1

    def rare(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if self._by_term.get(word, 0).bit_count() <= self._most]

    def sharing(self, words: Iterable[str], least: int) -> int:
        """The turns that have at least so many of the terms."""
        if not least:
            return 0
        having = [-1] + [0] * least
        for word in words:
            if turns := self._by_term.get(word):
                for count in range(least, 0, -1):
                    having[count] |= having[count - 1] & turns
        return having[least]

    def after(self, said: Signed, turns: int) -> Iterator[Turn]:
        """Those of the turns that came later, in its own session or in another. Oldest first."""
        session, ref = self._place(said), Ref.parse(said.words.span.ref)
        while turns:
            number = (turns & -turns).bit_length() - 1
            turn = self.turns[number]
            at = Ref.parse(turn.span.ref)
            if bisect_right(self._starts, number) > session or (
                ref and at and at.name == ref.name and at.first > ref.last
            ):
                yield turn
            turns &= turns - 1
