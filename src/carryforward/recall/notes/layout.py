"""Lays a note out as a hand-over: what holds, what to do, and how the closest earlier work went."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from carryforward.entries.entry import Ref, first_line
from carryforward.episodes.episode import Cited, Ending, Episode, Passage
from carryforward.recall.cards import code, listed
from carryforward.recall.index import words
from carryforward.recall.notes.lines import AGENT, PERSON, LineRole, NoteLine
from carryforward.recall.notes.material import Material
from carryforward.recall.notes.pieces import plain
from carryforward.text import shorten

TO_DO, _EARLIER = "## What to do here", "## The closest earlier work"
_HEADINGS = {
    LineRole.HOLDS: "## What holds",
    LineRole.SAID: "## Also said, in other work",
    LineRole.FOUND: "## What agents found",
}
_ONLY_SAID = "## What was said about it"
_FIELD = re.compile(r"\s{0,8}[\w-]{1,40}: \S{1,200}\s{0,8}")  # "branch: main"
_ENDINGS = {
    Ending.DISPUTED: "the person was not satisfied: “{words}”",
    Ending.CONFIRMED: "the person confirmed it: “{words}”",
    Ending.FAILING: "{command} was still failing at the end",
    Ending.CHECKED: "{command} passed after the last change",
    Ending.CLAIMED: "the agent said that it was done, but no check or word from the person shows that",
}
_TASK_LENGTH = 130
_FEWEST_TERMS = 3
_WORDS_LENGTH = 100
_FILES_TO_START_WITH = 6
# A file's claim to be looked at first: by how it was used, its place among its episode's, and the task naming it.
_ONLY_READ, _CREATED, _EACH_PLACE, _NAMED = 0.4, 0.3, 0.8, 2.0
_WEAKEST_CLAIM = 0.2  # as a share of the best


@dataclass
class Frame:
    """What a note says of a lead episode whatever the task."""

    episode: Episode
    heading: str
    opening: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)


def frame(episode: Episode, material: Material) -> Frame:
    day = f"On {episode.time:%Y-%m-%d}: " if episode.time and episode.reward is None else ""
    made = Frame(episode, f"### {day}{_title(episode, material)} ({episode.ref})")
    if episode.changed:
        made.opening.append(f"- Changed {listed([file.text for file in episode.changed])} ({episode.changed[0].ref})")
    if episode.reward is not None:
        made.closing.append(f"- Outcome: it was given a reward of {episode.reward:g} ({episode.ref})")
    elif episode.evidence and (episode.changed or episode.ending is not Ending.CLAIMED):
        said = episode.evidence.text
        ending = _ENDINGS[episode.ending].format(words=shorten(said, _WORDS_LENGTH), command=code(said))
        made.closing.append(f"- Outcome: {ending} ({episode.evidence.ref})")
    return made


def advice(material: Material) -> list[str]:
    """Only what follows from the record: where that work was done, and how it was checked."""
    votes: dict[str, float] = defaultdict(float)
    cited: dict[str, Cited] = {}
    for episode in material.leads:
        for files, weight in ((episode.changed, 1.0), (episode.read, _ONLY_READ)):
            for place, file in enumerate(files):
                vote = weight * _EACH_PLACE**place * (_CREATED if file.text in episode.created else 1)
                named = 1 + _NAMED * math.sqrt(material.question.share(words.topic(file.text)))
                votes[file.text] += vote * named * material.closeness[episode.id] ** 2
                cited.setdefault(file.text, file)
    ranked = sorted(votes, key=lambda name: -votes[name])[:_FILES_TO_START_WITH]
    lines = []
    if names := [name for name in ranked if votes[name] >= _WEAKEST_CLAIM * votes[ranked[0]]]:
        lines.append(f"- Look first at {listed(names, len(names))} ({cited[names[0]].ref})")
    checks = [lead.evidence for lead in material.leads if lead.ending is Ending.CHECKED and lead.evidence]
    return lines + [f"- Check it as before, with {code(check.text)} ({check.ref})" for check in checks[:1]]


def body(chosen: Sequence[NoteLine], frames: Sequence[Frame], to_do: Sequence[str]) -> str:
    """`chosen` is best first. Within an episode, lines go in the order in which they happened."""
    groups: dict[LineRole | str, dict[str, list[NoteLine]]] = defaultdict(lambda: defaultdict(list))
    framed = {made.episode.id for made in frames}
    for line in chosen:
        if line.role is not LineRole.HOLDS and line.episode in framed:
            groups[line.episode][""].append(line)
        else:  # the heading says who spoke
            unlabelled = replace(line, label="") if line.label in (PERSON, AGENT) else line
            groups[line.role][line.ref if line.role is LineRole.HOLDS else line.episode or line.ref].append(unlabelled)
    texts = {name: [text for lines in group.values() for text in _in_order(lines)] for name, group in groups.items()}
    earlier = [text for f in frames for text in (f.heading, *f.opening, *texts.get(f.episode.id, ()), *f.closing)]
    sections = [
        (_HEADINGS[LineRole.HOLDS], texts.get(LineRole.HOLDS)),
        (TO_DO, to_do),
        (_EARLIER, earlier),
        (_HEADINGS[LineRole.SAID] if frames else _ONLY_SAID, texts.get(LineRole.SAID)),
        (_HEADINGS[LineRole.FOUND], texts.get(LineRole.FOUND)),
    ]
    return "\n\n".join("\n".join([heading, *lines]) for heading, lines in sections if lines)


def _title(episode: Episode, material: Material) -> str:
    """From the first line of its prompt that is in words, and is not a template that other prompts open with too."""
    if material.truth.withheld(episode.task):
        return "A task"
    task = material.truth.still_true(Ref(episode.ref.name, episode.ref.first), episode.task, episode.time)
    rows = task.split("\n")
    others = [other.task for other in material.episodes.values() if other is not episode]
    for number, row in enumerate(rows):
        if len(words.topic(row)) >= _FEWEST_TERMS and not _FIELD.fullmatch(row) and sum(row in o for o in others) < 2:
            task = "\n".join(rows[number:])
            break
    return f"“{shorten(plain(task), _TASK_LENGTH)}”" if task else "A task"


def _in_order(lines: list[NoteLine]) -> list[str]:
    """Quotes from one message share a line, where their order is known."""
    joined: list[NoteLine] = []
    for line in sorted(lines, key=_moment):
        last = joined[-1] if joined else None
        if last and line.place and last.place and not last.around[1] and _source(last) == _source(line):
            quote = last.quote + (" " if _follows(line, last) else " … ") + line.quote
            joined[-1] = replace(line, quote=quote)
        else:
            joined.append(line)
    return [line.text for line in joined]


def _source(line: NoteLine) -> tuple[str, str, str]:
    return line.ref, line.label, line.around[0]


def _follows(line: NoteLine, other: NoteLine) -> bool:
    if not (isinstance(line.item, Passage) and isinstance(other.item, Passage)):
        return False
    step = line.item.position - other.item.position
    return (step, line.piece) == (0, other.piece + 1) or ((step, line.piece) == (1, 0) and other.is_last)


def _moment(line: NoteLine) -> tuple[int, tuple[int, int]]:
    return first_line(line.ref), line.place or (-1, 0)
