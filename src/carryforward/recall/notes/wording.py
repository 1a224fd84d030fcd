"""Lays a note out as a hand-over: what holds, what to do, and how the closest earlier work went."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from carryforward.recall.notes.lines import Line, code, listed, plain
from carryforward.recall.notes.material import Material
from carryforward.records.entry import Entry, Ref
from carryforward.records.episode import Ending, Episode, Passage, Step
from carryforward.text import shorten

HOLDS, TO_DO, EARLIER, ELSEWHERE = "## What holds", "## What to do here", "## Closest earlier work", "## Said elsewhere"
_ENDINGS = {
    Ending.DISPUTED: "the person was not satisfied: “{words}”",
    Ending.CONFIRMED: "the person confirmed it: “{words}”",
    Ending.FAILING: "{command} was still failing at the end",
    Ending.CHECKED: "{command} passed after the last change",
    Ending.CLAIMED: "the agent said that it was done, but no check or word from the person shows that",
}
_TASK_LENGTH = 170
_WORDS_LENGTH = 100
_FILES_TO_START_WITH = 6
_STEPS_SHOWN = 25
K = {"read": 0.4, "decay": 0.8, "created": 1}


@dataclass
class Frame:
    """What a note says of a lead episode whatever the task."""

    episode: Episode
    heading: str
    opening: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)


def frame(episode: Episode, material: Material) -> Frame:
    task = plain(material.truth.still_true(Ref(episode.ref.name, episode.ref.first), episode.task, episode.time))
    title = f"“{shorten(task, _TASK_LENGTH)}”" if task and not material.truth.withheld(episode.task) else "A task"
    made = Frame(episode, f"### {title} ({episode.ref})")
    if episode.changed:
        made.opening.append(f"- Changed {listed([file.text for file in episode.changed])} ({episode.changed[0].ref})")
    if episode.reward is not None:
        steps = " → ".join(code(step.text) for step in episode.steps[:_STEPS_SHOWN])
        made.opening += [f"- Steps: {steps}{' → …' * (len(episode.steps) > _STEPS_SHOWN)} ({episode.ref})"] * bool(
            steps
        )
        made.closing.append(f"- Outcome: it was given a reward of {episode.reward:g} ({episode.ref})")
    elif episode.evidence and (episode.changed or episode.ending is not Ending.CLAIMED):
        said = episode.evidence.text
        ending = _ENDINGS[episode.ending].format(words=shorten(said, _WORDS_LENGTH), command=code(said))
        made.closing.append(f"- Outcome: {ending} ({episode.evidence.ref})")
    return made


def advice(material: Material) -> list[str]:
    """Only what follows from the record: where that work was done, and how it was checked."""
    votes: dict[str, float] = defaultdict(float)
    cited: dict[str, Step] = {}
    for episode in material.leads:
        for files, weight in ((episode.changed, 1.0), (episode.read, K["read"])):
            for place, file in enumerate(files):
                votes[file.text] += material.closeness[episode.id] ** 2 * weight * K["decay"] ** place
                cited.setdefault(file.text, file)
    lines = []
    if names := sorted(votes, key=lambda name: -votes[name])[:_FILES_TO_START_WITH]:
        where = listed(names, _FILES_TO_START_WITH)
        lines.append(f"- Look first at {where}, where the earlier work was done ({cited[names[0]].ref})")
    checks = [lead.evidence for lead in material.leads if lead.ending is Ending.CHECKED and lead.evidence]
    return lines + [f"- Check as was done then, with {code(check.text)} ({check.ref})" for check in checks[:1]]


def body(chosen: Sequence[Line], frames: Sequence[Frame], to_do: Sequence[str]) -> str:
    """`chosen` is best first. Within an episode, lines go in the order in which they happened."""
    earlier: list[str] = []
    for made in frames:
        story = _in_order([line for line in chosen if line.episode == made.episode.id])
        earlier += [made.heading, *made.opening, *story, *made.closing]
    framed = {made.episode.id for made in frames}
    others = dict.fromkeys(line.episode for line in chosen if line.episode and line.episode not in framed)
    sections = {
        HOLDS: [line.text for line in chosen if isinstance(line.item, Entry)],
        TO_DO: to_do,
        EARLIER: earlier,
        ELSEWHERE: [text for name in others for text in _in_order([line for line in chosen if line.episode == name])],
    }
    return "\n\n".join("\n".join([heading, *lines]) for heading, lines in sections.items() if lines)


def _in_order(lines: list[Line]) -> list[str]:
    """Passages of one message share a line."""
    joined: list[Line] = []
    for line in sorted(lines, key=_moment):
        if joined and line.quote and (joined[-1].ref, joined[-1].label) == (line.ref, line.label):
            gap = " " if _moment(line)[1] == _moment(joined[-1])[1] + 1 else " … "
            joined[-1] = Line(line.item, line.label, joined[-1].quote + gap + line.quote, line.ref)
        else:
            joined.append(line)
    return [line.text for line in joined]


def _moment(line: Line) -> tuple[int, int]:
    ref = Ref.parse(line.ref)
    return ref.first if ref else 0, line.item.position if isinstance(line.item, Passage) else 0
