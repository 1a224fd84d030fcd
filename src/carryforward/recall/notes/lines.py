"""The lines that a note could hold, each worded and cited."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, reduce

from carryforward.entries.entry import Entry, Ref, without_lines
from carryforward.episodes.episode import Episode, Fix, Passage, Source
from carryforward.episodes.stopping import only_says_goodbye
from carryforward.kinds import Authority, Kind, Status, Tier
from carryforward.recall.cards import code, listed
from carryforward.recall.index import words
from carryforward.recall.notes.material import Material
from carryforward.recall.notes.pieces import pieces, plain, unbulleted
from carryforward.recall.truth import Truth
from carryforward.text import shorten, squash

PERSON, AGENT, ENDED = "The person", "The agent", "No longer holds"
_LABELS = {
    Kind.CONSTRAINT: "Rule",
    Kind.DECISION: "Decided",
    Kind.REJECTED: "Ruled out",
    Kind.OPEN_LOOP: "Left open",
    Kind.VOLATILE: "For now",
    Kind.PROCEDURE: "How to",
    Kind.FACT: "Fact",
    Kind.GLOSSARY: "Term",
}
_SPEAKERS = {Source.PERSON: PERSON, Source.AGENT: AGENT}
_AUTHORS = {
    Authority.PERSON: PERSON,
    Authority.ACCEPTED: "Agreed",
    Authority.AGENT: AGENT,
}
# The agent talking to itself as it works.
_ASIDE = re.compile(r"\b(?:let me(?! know)|I'll|I will|I'm going to|I need to)\b|^(?:now,? )?let's|:$", re.IGNORECASE)
_OPENER = re.compile(r"^\w{1,16}, ")  # "However, ", which an entry's text leaves out
_UNMATCHED_ENTRIES = 150  # of the highest carry value, which can matter to a task without sharing a word with it
_AGENT_MATCHES = 120  # further down, only entries and the person's words are worth a look
_SURE_VALUE = 1.2  # the carry value from which the brief, too, gives an entry
_FEWEST_LETTERS = 8
_OPENING = 24  # letters that place a quote which runs on into the next passage
_LONGEST_REASON, _LONGEST_GOODBYE = 60, 100


class LineRole(Enum):
    HOLDS = auto()  # a current entry with a person behind it
    SAID = auto()  # other words from the person's side
    FOUND = auto()  # the agent's words, and what its commands showed


@dataclass
class NoteLine:
    item: Entry | Passage | Fix
    role: LineRole
    label: str  # our words, before the quote
    quote: str
    ref: str
    episode: str = ""  # its id
    score: float = 0.0  # as a share of the best match's
    rank: int | None = None
    piece: int = 0  # which of its passage's
    is_last: bool = True
    place: tuple[int, int] | None = None  # its passage's position, and how far into that it starts
    source_score: float = 0.0  # for an entry, that of the best passage that it rests on
    around: tuple[str, str] = ("", "")  # an entry's own words, before and after the quote

    @property
    def words(self) -> str:
        return self.quote.join(self.around) or self.label

    @property
    def session(self) -> str:
        return without_lines(self.ref)

    @cached_property
    def terms(self) -> set[str]:
        return words.topic(self.words)

    @property
    def work(self) -> str:
        """The piece of work that it is from, as far as that is known."""
        return self.episode or self.ref

    @property
    def said(self) -> str:
        quoted = f"“{unbulleted(self.quote)}”".join(self.around) if self.quote else ""
        return ": ".join(filter(None, [self.label, quoted]))

    @property
    def text(self) -> str:
        return f"- {self.said} ({self.ref})"


def candidates(material: Material) -> list[NoteLine]:
    found: dict[str, list[NoteLine]] = {}
    truth, top = material.truth, material.matches[0].score if material.matches else 1

    def lines_of(item: Entry | Passage) -> list[NoteLine]:
        if isinstance(item, Entry):  # one that was replaced stands for what replaced it
            item = truth.successor(item) or item
        if item.id not in found:
            found[item.id] = _of_entry(item, material) if isinstance(item, Entry) else _of_passage(item, material)
        return found[item.id]

    for rank, match in enumerate(material.matches):
        item, share = match.item, match.score / top
        resting = (
            [line for entry in truth.quoting(item) for line in lines_of(entry)] if isinstance(item, Passage) else []
        )
        for line in resting:
            line.source_score = max(line.source_score, share)
        skipped = rank >= _AGENT_MATCHES and isinstance(item, Passage) and item.voice is Source.AGENT
        for line in resting if skipped else [*resting, *lines_of(item)]:
            if line.rank is None:
                line.score, line.rank = share, rank
    talk = [passage for held in material.passages.values() for passage in held if passage.voice in _SPEAKERS]
    others: list[Entry | Passage] = [passage for passage in talk if passage.closing or passage.voice is Source.PERSON]
    for other in [*others, *list(truth.entries.values())[:_UNMATCHED_ENTRIES]]:
        lines_of(other)
    said = [line for lines in found.values() for line in lines if not _is_aside(line)]
    # Words that an entry gives are given as that entry, which says what they count as.
    given = {(line.ref, squash(line.quote)) for line in said if isinstance(line.item, Entry)}
    said = [line for line in said if isinstance(line.item, Entry) or (line.ref, squash(line.quote)) not in given]
    return [*said, *(line for lead in material.leads for line in _of_work(lead))]


def placed(line: NoteLine, material: Material) -> NoteLine:
    """With where in its message the quote stands, if that can be told."""
    quote = squash(line.quote.partition("…")[0])
    passages = [line.item] if isinstance(line.item, Passage) else material.passages_at(line.ref)
    for start in (quote, quote[:_OPENING]):
        for passage in passages:
            if start and (at := squash(passage.text).find(start)) >= 0:
                return replace(line, place=(passage.position, at))
    return line


def _of_entry(entry: Entry, material: Material) -> list[NoteLine]:
    if entry.status not in (Status.ACTIVE, Status.ARCHIVED) or entry.authority is Authority.HEARSAY:
        return []
    if entry.kept is False:
        return []
    span = entry.provenance[0]
    role, label = LineRole.FOUND if entry.authority is Authority.AGENT else LineRole.SAID, _AUTHORS[entry.authority]
    if _holds(entry):
        role, label = LineRole.HOLDS, _LABELS[entry.kind]
    elif entry.status is Status.ARCHIVED and (entry.valid_to or entry.kind is Kind.OPEN_LOOP):
        # One that only faded from disuse may well be true still.
        label = f"{ENDED} ({shorten(entry.status_reason, _LONGEST_REASON) or entry.status})"
    if name := material.names.get(span.ref):
        label = name if label == PERSON else f"{label}, from {name}"
    text, quote = plain(entry.text), plain(span.quote)
    around = "", ""
    if squash(text) in squash(quote):
        # A keyed entry is often one clause of a sentence whose other clauses have been replaced.
        is_a_clause = entry.key and entry.status is Status.ACTIVE and _is_shared(entry, material.truth)
        # What holds is given without the errand that came with it.
        quote = text if is_a_clause or role is LineRole.HOLDS else quote
    elif any(text in plain(passage.text) for passage in material.passages_at(span.ref)):
        quote = text
    elif kept := next((part for part in (quote, _OPENER.sub("", quote)) if part and part in text), None):
        before, _, after = text.partition(kept)
        quote, around = kept, (before, after)
    else:  # a model's wording, or one of ours that joins several sentences
        label, quote = text if text.startswith(label) else f"{label}: {text}", ""
    if entry.authority is Authority.ACCEPTED and around[0].startswith(label):
        label = ""
    return [NoteLine(entry, role, label, quote, span.ref, material.episode_at(span.ref), around=around)]


def _holds(entry: Entry) -> bool:
    """To call it a rule or a decision is a claim of ours. A doubtful one is given as no more than said."""
    if entry.status is not Status.ACTIVE or entry.tier is Tier.SCRATCH or not entry.authority.has_person:
        return False
    if entry.doubted_by:
        return False
    if entry.kept or entry.key or entry.kind is Kind.OPEN_LOOP:
        return True
    return entry.stands_alone and entry.carry_value >= _SURE_VALUE and not entry.text.endswith(("?", "？"))


def _is_aside(line: NoteLine) -> bool:
    return line.role is LineRole.FOUND and bool(_ASIDE.search(line.quote))


def _is_shared(entry: Entry, truth: Truth) -> bool:
    span, ref = entry.provenance[0], Ref.parse(entry.provenance[0].ref)
    return bool(ref and truth.replaced_in(ref, span.quote, span.time))


def _of_passage(passage: Passage, material: Material) -> list[NoteLine]:
    if passage.pasted or _is_a_goodbye(passage):
        return []
    text = material.truth.still_true(passage.ref, passage.text, passage.time)
    for dropped in (entry for entry in material.truth.quoting(passage) if entry.kept is False):
        text = reduce(lambda rest, span: rest.replace(span.quote, "…"), dropped.provenance, text).strip("… ")
    quotes = pieces(passage, text)
    role = LineRole.SAID if passage.voice is Source.PERSON else LineRole.FOUND
    label = material.names.get(str(passage.ref), _SPEAKERS[passage.voice])
    return [
        NoteLine(passage, role, label, quote, str(passage.ref), passage.episode, piece=n, is_last=n == len(quotes) - 1)
        for n, quote in enumerate(quotes)
        if len(squash(quote).encode()) >= _FEWEST_LETTERS
    ]


def _is_a_goodbye(passage: Passage) -> bool:
    """The person's, or the agent's answer to it."""
    words = passage.text if passage.voice is Source.PERSON else passage.context
    return passage.parts == 1 and max(len(passage.text), len(words)) <= _LONGEST_GOODBYE and only_says_goodbye(words)


def _of_work(episode: Episode) -> Iterator[NoteLine]:
    """Only errors that were mended. Of one that was not, the card says whether it stood to the end."""
    for fix in episode.fixes:
        if fix.retry:
            label = f"{code(fix.command.text)} failed with “{fix.error}”"
            if fix.retry.text != fix.command.text:
                label += f"; {code(fix.retry.text)} passed"
            else:
                label += "; it passed " + ("later" if fix.changed or fix.ran else "when run again")
            if fix.changed:
                label += f", after changes to {listed([*fix.changed])}"
            elif fix.ran:
                label += f", after {listed([*fix.ran])}"
            ref = Ref(episode.ref.name, fix.command.ref.first, fix.retry.ref.last)
            yield NoteLine(fix, LineRole.FOUND, label, "", str(ref), episode.id)
