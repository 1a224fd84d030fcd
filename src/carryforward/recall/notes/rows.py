"""The record as a model is shown it: entries and episodes, in rows that it can quote."""

from dataclasses import dataclass

from carryforward.entries.entry import Entry
from carryforward.episodes.episode import Episode, Passage, Source
from carryforward.kinds import Status, Tier
from carryforward.recall.notes.extractive import Extractive
from carryforward.recall.notes.lines import ENDED, LineRole
from carryforward.recall.notes.material import Material
from carryforward.recall.notes.pieces import plain
from carryforward.text import one_line, tokens

SPEAKERS = {
    Source.PERSON: "the person",
    Source.AGENT: "the agent",
    Source.TOOL: "a tool",
    Source.MACHINE: "machine text",
}
_EPISODE_TOKENS, _RUN_TOKENS = 1200, 4000
_ENTRY_TOKENS, _OTHER_TOKENS = 3000, 1000
_LONGEST_CALL = 400


@dataclass(frozen=True)
class Row:
    """One quotable piece of the record."""

    ref: str
    speaker: str
    text: str
    source: str
    episode: Episode | None = None
    is_an_entry: bool = False  # its words may be a model's, and so are not given as a quote

    def __str__(self) -> str:
        return f"[{self.ref}] {self.speaker}: {self.text}"


def entry_rows(material: Material) -> list[Row]:
    """What holds, even where it shares no word with the task, and then the best sentences outside the leads."""
    leads, rows, room = {lead.id for lead in material.leads}, [], [_ENTRY_TOKENS, _OTHER_TOKENS]
    for _, line, _ in Extractive.load().scored(material):
        item = line.item
        is_from_elsewhere = line.quote and line.episode not in leads and not line.label.startswith(ENDED)
        if isinstance(item, Entry) and item.status is Status.ACTIVE and item.tier is not Tier.SCRATCH:
            whose = "the person's word" if item.authority.has_person else "the agent's word"
            row = Row(line.ref, whose, plain(item.text), item.provenance[0].source, is_an_entry=True)
        elif isinstance(item, Entry | Passage) and is_from_elsewhere:
            who = SPEAKERS[Source.AGENT if line.role is LineRole.FOUND else Source.PERSON]
            row = Row(line.ref, who, line.quote, item.provenance[0].source if isinstance(item, Entry) else item.source)
        else:
            continue
        if room[not row.is_an_entry] >= tokens(str(row)) and not material.truth.withheld(row.text):
            room[not row.is_an_entry] -= tokens(str(row))
            rows.append(row)
    return sorted(rows, key=lambda row: not row.is_an_entry)


def episode_rows(episode: Episode, material: Material) -> list[Row]:
    """All of it where it fits. Otherwise what matches the task, then the person's turns, the answers, and the rest."""
    scores = {
        m.item.position: m.score
        for m in material.matches
        if isinstance(m.item, Passage) and m.item.episode == episode.id
    }
    passages, rows, room = material.passages[episode.id], {}, _RUN_TOKENS
    if episode.reward is None:  # the person has agreed to send a model the dialogue, and no tool's output
        passages = [one for one in passages if one.voice in (Source.PERSON, Source.AGENT) and not one.pasted]
        room = _EPISODE_TOKENS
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
