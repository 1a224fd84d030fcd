"""The lines that a note could hold, each worded and cited."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from carryforward.recall.notes.material import Material
from carryforward.recall.truth import Truth
from carryforward.records.entry import Entry, Ref
from carryforward.records.episode import Episode, Fix, Passage, Step, Voice
from carryforward.records.kinds import Authority, Kind, Status
from carryforward.text import one_line, shorten, squash

_LABELS = {
    Kind.CONSTRAINT: "Rule",
    Kind.DECISION: "Decided",
    Kind.REJECTED: "Ruled out",
    Kind.OPEN_LOOP: "Still open",
    Kind.VOLATILE: "For now",
    Kind.PROCEDURE: "How to",
    Kind.FACT: "Fact",
    Kind.GLOSSARY: "Term",
}
_CAVEATS = {Authority.AGENT: ", by the agent's account", Authority.HEARSAY: ", second-hand and unconfirmed"}
_SPEAKERS = {Voice.PERSON: "The person", Voice.AGENT: "The agent"}
# Layout that means nothing once a passage is on one line.
_MARKUP = re.compile(r"^[ \t]{0,8}(?:#{1,6} |[-=|: ]{3,200}$)", re.MULTILINE)
_BOLD = re.compile(r"\*\*([^*\n]{1,200})\*\*")
_UNMATCHED_ENTRIES = 60  # of the highest carry value, which can matter to a task without sharing a word with it
_FEWEST_LETTERS = 8
_MOST_FILES = 3
_LONGEST_NAME = 30


@dataclass
class Line:
    item: Entry | Passage | Fix | Step
    label: str  # our words, before the quote
    quote: str
    ref: str
    episode: str = ""  # its id
    score: float = 0.0  # as a share of the best match's
    rank: int | None = None

    @property
    def text(self) -> str:
        return f"- {self.label}: “{self.quote}” ({self.ref})" if self.quote else f"- {self.label} ({self.ref})"


def candidates(material: Material) -> list[Line]:
    found: dict[str, Line] = {}
    truth, top = material.truth, material.matches[0].score if material.matches else 1
    rated: list[tuple[Entry | Passage, float, int | None]] = []
    for rank, match in enumerate(material.matches):
        rated += [(item, match.score / top, rank) for item in _standing_for(match.item, truth)]
    rated += [
        (passage, 0, None) for held in material.passages.values() for passage in held if passage.voice in _SPEAKERS
    ]
    active = [entry for entry in truth.entries.values() if entry.status is Status.ACTIVE]
    rated += [(entry, 0, None) for entry in active[:_UNMATCHED_ENTRIES]]
    for item, score, place in rated:
        if item.id not in found and (line := of_entry(item) if isinstance(item, Entry) else _of_passage(item, truth)):
            line.score, line.rank = score, place
            found[item.id] = line
    return [*found.values(), *(line for lead in material.leads for line in _of_work(lead))]


def plain(text: str) -> str:
    return one_line(_BOLD.sub(r"\1", _MARKUP.sub("", text)))


def code(text: str) -> str:
    text = one_line(text)
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def listed(names: list[str], most: int = _MOST_FILES) -> str:
    return ", ".join(map(code, names[:most])) + (f" and {len(names) - most} more" if len(names) > most else "")


def of_entry(entry: Entry) -> Line | None:
    if entry.status not in (Status.ACTIVE, Status.ARCHIVED):
        return None
    span = entry.provenance[0]
    label = _LABELS[entry.kind] if entry.status is Status.ACTIVE else "No longer carried"
    if entry.status is Status.ARCHIVED and entry.status_reason:
        label += f" ({shorten(entry.status_reason, 60)})"
    label += _CAVEATS.get(entry.authority, "")
    text, quote = plain(entry.text), plain(span.quote)
    if squash(text) in squash(quote):
        return Line(entry, label, text if entry.key else quote, span.ref)
    return Line(entry, f"{label}: {text}", "", span.ref)


def _standing_for(item: Entry | Passage, truth: Truth) -> Iterator[Entry | Passage]:
    """A match brings in the entries that rest on it, and a replaced one what replaced it."""
    yield item
    for entry in [item] if isinstance(item, Entry) else truth.quoting(item):
        yield truth.successor(entry) or entry


def _of_passage(passage: Passage, truth: Truth) -> Line | None:
    quote = plain(truth.still_true(passage.ref, passage.text, passage.time))
    if len(squash(quote).encode()) < _FEWEST_LETTERS:
        return None
    speaker = shorten(passage.name, _LONGEST_NAME) if passage.voice is Voice.PERSON else ""
    return Line(passage, speaker or _SPEAKERS[passage.voice], quote, str(passage.ref), passage.episode)


def _of_work(episode: Episode) -> Iterator[Line]:
    for fix in episode.fixes:
        label = f"{code(fix.command.text)} failed with “{fix.error}”"
        if fix.retry and fix.retry.text != fix.command.text:
            label += f"; {code(fix.retry.text)} passed"
        elif fix.retry:
            label += "; it passed " + ("later" if fix.changed else "when run again")
        if fix.changed:
            label += f", after changes to {listed([*fix.changed])}"
        last = (fix.retry or fix.command).ref.last
        yield Line(fix, label, "", str(Ref(episode.ref.name, fix.command.ref.first, last)), episode.id)
    told = {fix.retry for fix in episode.fixes} | {episode.evidence}
    for step in episode.worked:
        if step not in told:
            yield Line(step, f"{code(step.text)} worked", "", str(step.ref), episode.id)
