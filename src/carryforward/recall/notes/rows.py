"""The record as a model is shown it: entries and episodes, in rows that it can quote."""

from dataclasses import dataclass

from carryforward.entries.entry import Entry
from carryforward.episodes.episode import Episode, Passage, Source
from carryforward.recall.notes.lines import candidates
from carryforward.recall.notes.material import Material
from carryforward.recall.notes.pieces import plain
from carryforward.text import one_line, tokens

SPEAKERS = {
    Source.PERSON: "the person",
    Source.AGENT: "the agent",
    Source.TOOL: "a tool",
    Source.MACHINE: "machine text",
}
_EPISODE_TOKENS = 4000
_ENTRY_TOKENS = 1000
_LONGEST_CALL = 400


@dataclass(frozen=True)
class Row:
    """One quotable piece of the record."""

    ref: str
    speaker: str
    text: str
    source: str
    episode: Episode | None = None

    def __str__(self) -> str:
        return f"[{self.ref}] {self.speaker}: {self.text}"


def entry_rows(material: Material) -> list[Row]:
    rows, room = [], _ENTRY_TOKENS
    for line in candidates(material):
        if isinstance(entry := line.item, Entry) and line.score and not material.truth.withheld(entry.text):
            row = Row(
                line.ref, f"a {entry.status} entry ({entry.authority})", plain(entry.text), entry.provenance[0].source
            )
            if (room := room - tokens(str(row))) >= 0:
                rows.append(row)
    return rows


def episode_rows(episode: Episode, material: Material) -> list[Row]:
    """All of it where it fits. Otherwise what matches the task, then the person's turns, the answers, and the rest."""
    scores = {
        m.item.position: m.score
        for m in material.matches
        if isinstance(m.item, Passage) and m.item.episode == episode.id
    }
    passages = material.passages[episode.id]
    rows, room = {}, _EPISODE_TOKENS
    for passage in sorted(
        passages, key=lambda p: (-scores.get(p.position, 0), p.voice is not Source.PERSON, not p.closing)
    ):
        text = plain(material.truth.still_true(passage.ref, passage.text, passage.time))
        text = one_line(text[:_LONGEST_CALL]) if passage.voice is Source.TOOL else text
        row = Row(str(passage.ref), SPEAKERS[passage.voice], text, passage.source, episode)
        if text and tokens(str(row)) <= room and not material.truth.withheld(passage.text):
            rows[passage.position] = row
            room -= tokens(str(row))
    return [rows[position] for position in sorted(rows)]
