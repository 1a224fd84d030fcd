"""Lays a note out: what holds, what was said, and where the closest earlier work was done."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from carryforward.entries.entry import Entry, Ref, first_line
from carryforward.episodes.episode import Cited, Ending, Episode, Passage
from carryforward.recall.cards import code, listed
from carryforward.recall.index import words
from carryforward.recall.notes.lines import LineRole, NoteLine
from carryforward.recall.notes.material import Material
from carryforward.recall.notes.pieces import plain
from carryforward.text import shorten

TO_DO, _EARLIER = "## What to do here", "## The closest earlier work"
HOLDS = "## What holds"
_HISTORY = (
    "## What was said, oldest first\nThis is history. "
    "Each request in it was dealt with then, and is not to be done now. Where two differ, the later stands."
)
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
_FILES_TO_START_WITH = 8
# A file's claim to be looked at first: by how it was used, its place among its episode's, and the task naming it.
_ONLY_READ, _CREATED, _EACH_PLACE, _NAMED = 0.4, 0.3, 0.8, 2.0
_ALIKE, _NAMES_IT = 0.6, 0.03  # the share of the task that the closest work must cover, or else its files' names
_WEAKEST_CLAIM = 0.03  # as a share of the best


@dataclass
class Frame:
    """What a note says of a program's run."""

    episode: Episode
    heading: str
    opening: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)


def frame(episode: Episode, material: Material) -> Frame:
    """Of a program's run, whose steps go in between."""
    outcome = f"- Outcome: it was given a reward of {episode.reward:g} ({episode.ref})"
    return Frame(episode, f"### {_title(episode, material)} ({episode.ref})", closing=[outcome])


def ending(episode: Episode) -> str:
    if not episode.evidence or (not episode.changed and episode.ending is Ending.CLAIMED):
        return ""
    said = episode.evidence.text
    return _ENDINGS[episode.ending].format(words=shorten(said, _WORDS_LENGTH), command=code(said))


def advice(material: Material) -> list[str]:
    """Only what follows from the record: where that work was done, and how it was checked."""
    votes: dict[str, float] = defaultdict(float)
    cited: dict[str, Cited] = {}
    for episode in material.closest:
        for files, weight in ((episode.changed, 1.0), (episode.read, _ONLY_READ)):
            for place, file in enumerate(files):
                vote = weight * _EACH_PLACE**place * (_CREATED if file.text in episode.created else 1)
                named = 1 + _NAMED * math.sqrt(material.question.share(words.topic(file.text)))
                votes[file.text] += vote * named * material.closeness[episode.id] ** 2
                cited.setdefault(file.text, file)
    inside = [name for name in votes if not name.startswith(("/", "~"))]  # the rest are scratch, or another worktree's
    ranked = sorted(inside or votes, key=lambda name: -votes[name])[:_FILES_TO_START_WITH]
    names = [name for name in ranked if votes[name] >= _WEAKEST_CLAIM * votes[ranked[0]]]
    lead, line = material.closest[0], f"- Look first at {listed(names, len(names))}"
    is_alike = material.covers(set(lead.terms)) >= _ALIKE
    if not names or not (is_alike or material.question.share(words.topic(" ".join(names))) >= _NAMES_IT):
        return []
    if is_alike and (ended := ending(lead)):
        return [f"{line}. In the closest work, {ended} ({lead.ref})"]
    return [f"{line} ({cited[names[0]].ref})"]


def body(chosen: Sequence[NoteLine], frames: Sequence[Frame], to_do: Sequence[str], *, by_work: bool = False) -> str:
    """`chosen` is best first. What holds is kept apart from what merely happened."""
    holding = [line.text for line in chosen if line.role is LineRole.HOLDS]
    joined = _in_order([line for line in chosen if line.role is not LineRole.HOLDS])
    said = _by_work(joined) if by_work else [line.text for line in joined]
    earlier = [text for made in frames for text in (made.heading, *made.opening, *made.closing)]
    sections = [(HOLDS, holding), (_HISTORY, said), (_EARLIER, [*earlier, *to_do])]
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


def _by_work(lines: list[NoteLine]) -> list[str]:
    """What was said in one piece of work is read together, so a request stands beside what came of it."""
    works: dict[str, list[NoteLine]] = defaultdict(list)
    for line in lines:
        works[line.work].append(line)
    rows = []
    for own in works.values():
        refs = [ref for line in own if (ref := Ref.parse(line.ref))]
        span = Ref(refs[0].name, min(ref.first for ref in refs), max(ref.last for ref in refs)) if refs else own[0].ref
        rows.append(f"- {' '.join(line.said for line in own)} ({span})")
    return rows


def _in_order(lines: list[NoteLine]) -> list[NoteLine]:
    """Quotes from one message share a line, where their order is known."""
    joined: list[NoteLine] = []
    for line in sorted(lines, key=_moment):
        last = joined[-1] if joined else None
        if last and line.place and last.place and not last.around[1] and _source(last) == _source(line):
            quote = last.quote + (" " if _follows(line, last) else " … ") + line.quote
            joined[-1] = replace(line, quote=quote)
        else:
            joined.append(line)
    return joined


def _source(line: NoteLine) -> tuple[str, str, str]:
    return line.ref, line.label, line.around[0]


def _follows(line: NoteLine, other: NoteLine) -> bool:
    if not (isinstance(line.item, Passage) and isinstance(other.item, Passage)):
        return False
    step = line.item.position - other.item.position
    return (step, line.piece) == (0, other.piece + 1) or ((step, line.piece) == (1, 0) and other.is_last)


def _moment(line: NoteLine) -> tuple[float, str, int, tuple[int, int]]:
    item = line.item
    time = item.said if isinstance(item, Entry) else item.time if isinstance(item, Passage) else None
    return time.timestamp() if time else math.inf, line.session, first_line(line.ref), line.place or (-1, 0)
