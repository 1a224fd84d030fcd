"""Whether a line of an agent's memory goes against the person's word. In doubt, it does not."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from carryforward.claims import parsing
from carryforward.claims.claim import related
from carryforward.distill.rules.held import Instructions
from carryforward.entries.entry import Entry, by_any_id
from carryforward.kinds import Status, Tier
from carryforward.text import sentences


class Overruled(Struct, frozen=True):
    words: str  # the sentence of the line
    by: Entry | None  # what holds instead, if anything does
    since: datetime | None


class Rulings:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._by_id = by_any_id(entries)
        lasting = [entry for entry in entries if entry.status is Status.ACTIVE and entry.tier is not Tier.SCRATCH]
        self._holding = Instructions({entry.id: entry.text for entry in lasting if entry.authority.has_person})
        self._ended = Instructions({entry.id: entry.text for entry in entries if self._was_ended(entry)})
        self._keyed = {entry.key: entry for entry in lasting if entry.key and entry.value and _is_sure(entry)}

    def against(self, line: str) -> Overruled | None:
        for words in (sentence.text for sentence in sentences.split(line)):
            if (found := self._another_value(words) or self._taken_back(words)) and not self._holding.saying(words):
                return found
        return None

    def _another_value(self, words: str) -> Overruled | None:
        claim = parsing.of_text(words) if self._keyed else None
        if not claim or claim.many or claim.negated or claim.tentative or claim.hedged:
            return None
        entry = self._keyed.get(claim.key or "")
        if not entry or entry.kind.is_meant_to_end or related(entry.value, claim.value):
            return None
        return Overruled(words, entry, entry.valid_from)

    def _taken_back(self, words: str) -> Overruled | None:
        for entry in map(self._by_id.__getitem__, self._ended.saying(words)):
            if Instructions({"": words}, covered=1).saying(entry.text):  # all of it: half of an old rule may hold still
                return Overruled(words, self.successor(entry), entry.valid_to)
        return None

    def _was_ended(self, entry: Entry) -> bool:
        if entry.status is Status.SUPERSEDED:
            return bool(self.successor(entry)) and not is_still_true(entry)
        retiring = [step for step in entry.steps if step.step == "retire" and not step.held]
        return entry.status is Status.ARCHIVED and bool(entry.valid_to and retiring) and retiring[-1].author.is_person

    def successor(self, entry: Entry) -> Entry | None:
        passed = set[str]()
        while entry.id not in passed and entry.superseded_by in self._by_id:
            passed.add(entry.id)
            entry = self._by_id[entry.superseded_by]
        return entry if entry.status is Status.ACTIVE and _is_sure(entry) else None


def is_still_true(entry: Entry) -> bool:
    """It only gave way to better words."""
    return entry.status_reason.startswith(("it was refined", "it says the same"))


def _is_sure(entry: Entry) -> bool:
    is_disputed = entry.conflicts_with or entry.doubted_by or entry.kept is False
    return entry.authority.has_person and not is_disputed and not entry.held_a_secret
