"""What may be given as true now: which words were replaced, and which the person asked to forget."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from carryforward.entries.card import Card
from carryforward.entries.entry import Entry, Ref
from carryforward.episodes.episode import Passage
from carryforward.kinds import Kind, Status
from carryforward.recall.index import words
from carryforward.text import one_line, squash

_TELLING = 40  # letters of a quote that are enough to know it by, where a passage ends in the middle of it
_FEWEST_TERMS = 2
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n")


class Truth:
    def __init__(self, entries: Sequence[Entry], withheld: Callable[[str], bool]) -> None:
        self.withheld = withheld
        self.entries = {entry.id: entry for entry in entries}
        self._known_as = {alias: entry for entry in entries for alias in entry.aliases} | self.entries
        self._quoted: dict[str, list[tuple[Ref, str, Entry]]] = defaultdict(list)
        for entry in entries:
            for span in entry.provenance:
                if ref := Ref.parse(span.ref):
                    self._quoted[ref.name].append((ref, span.quote, entry))

    def successor(self, entry: Entry) -> Entry | None:
        """The end of the chain of entries that replaced this one."""
        seen, last = {entry.id}, None
        while (following := self._known_as.get((last or entry).superseded_by or "")) and following.id not in seen:
            seen.add(following.id)
            last = following
        return last

    def quoting(self, passage: Passage) -> list[Entry]:
        """The entries that rest on this passage's words."""
        return self.resting_on(passage.ref, passage.text)

    def resting_on(self, ref: Ref, text: str) -> list[Entry]:
        here = [
            (quote, entry)
            for at, quote, entry in self._quoted.get(ref.name, ())
            if ref.first <= at.first <= max(ref.first, ref.last)
        ]
        said = squash(text) if here else ""
        quotes = ((squash(quote), entry) for quote, entry in here)
        return [entry for quote, entry in quotes if quote[:_TELLING] in said or quote[-_TELLING:] in said]

    def replaced_in(self, ref: Ref, text: str, time: datetime | None) -> Entry | None:
        """A replaced entry that rests on these words, or that they repeated before it was replaced."""
        resting = self.resting_on(ref, text)
        if old := next((entry for entry in resting if entry.status is Status.SUPERSEDED), None):
            return old
        earlier = [row for row in self._replaced if not time or not row[0].valid_to or time < row[0].valid_to]
        said = words.topic(text) if earlier and not resting else set()
        return next((entry for entry, old, new in earlier if old <= said and new.isdisjoint(said)), None)

    def screened(self, card: Card | None) -> Card | None:
        """None where its words are withheld. A rule that was dropped or replaced must not come back in a request."""
        if not card or self.withheld(card.words):
            return None
        for _, quote, entry in self._quoted.get((Ref.parse(card.ref) or Ref("")).name, ()):
            has_ended = entry.valid_to and entry.status is not Status.ACTIVE and entry.kind is not Kind.OPEN_LOOP
            if has_ended or entry.kept is False:
                said = card.asked, card.then_asked, card.left
                asked, then, left = (one.replace(one_line(quote), "…") for one in said)
                card = replace(card, asked=asked, then_asked=then, left=left)
        return card

    def still_true(self, ref: Ref, text: str, time: datetime | None) -> str:
        """The text without its sentences that were replaced."""
        if not self.replaced_in(ref, text, time):
            return text
        parts = _SENTENCE_END.split(text)
        kept = ["…" if self.replaced_in(ref, part, time) else part for part in parts]
        return " ".join(kept).strip("… ") if kept != parts else ""

    @cached_property
    def _replaced(self) -> list[tuple[Entry, set[str], set[str]]]:
        """Each replaced entry, with its terms and those that only its successor has."""
        found = []
        for entry in self.entries.values():
            if entry.status is Status.SUPERSEDED and (new := self.successor(entry)):
                old, fresh = words.topic(entry.text), words.topic(new.text)
                if len(old) >= _FEWEST_TERMS and fresh - old:
                    found.append((entry, old, fresh - old))
        return found
