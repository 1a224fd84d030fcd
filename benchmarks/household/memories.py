"""What each kind of memory gives the executor. All start from the same episodes, retrieved in the same way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from carryforward.distill.providers.model import Model, ModelError, Reply, Schema
from carryforward.episodes.episode import Episode
from carryforward.project.workspace import Workspace
from carryforward.recall import finding
from carryforward.recall.index.question import Question
from carryforward.recall.notes import assemble
from carryforward.recall.notes.material import Curator, Material

Advisor = Callable[[Material], str]

_EPISODES = 3
_NO_QUESTION = Question("", {}, {}, {}, {}, frozenset(), None, 0)


@dataclass
class Metered:
    """A model that counts its tokens."""

    model: Model
    tokens: int = 0

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        reply = self.model.ask(prompt, schema)
        self.tokens += reply.input_tokens + reply.output_tokens
        return reply


def advisors(space: Workspace, curator: Curator) -> dict[str, Advisor]:
    return {
        "no memory": lambda material: "",
        "write-time summaries": _Summaries(space, curator),
        "raw episodes": raw,
        "read-time notes": lambda material: note(curator, material),
        "  task hidden": lambda material: note(curator, replace(material, task="", question=_NO_QUESTION)),
        "  no episodes": lambda material: note(curator, _only(material)),
    }


def note(curator: Curator, material: Material) -> str:
    """Where a model's note is refused the executor gets nothing, and not the extractive one."""
    try:
        made = assemble.write(curator, material, finding.BUDGET)
    except ModelError as error:
        print(error)
        return ""
    return made.text if made.refs else ""


def raw(material: Material) -> str:
    """Whole, with the task and all that each step showed."""
    return "\n\n".join(passage.text for episode in _best(material) for passage in material.passages[episode.id])


@dataclass
class _Summaries:
    """The same curator sums each episode up once, for the episode's own task, since it knows of no other yet."""

    space: Workspace
    curator: Curator
    written: dict[str, str] = field(default_factory=dict)

    def __call__(self, material: Material) -> str:
        for episode in _best(material):
            if episode.id not in self.written:
                own = finding.material(self.space, episode.task)
                alone = replace(_only(material, episode), task=own.task, question=own.question, relevant=True)
                self.written[episode.id] = note(self.curator, alone).replace(assemble.INTRODUCTION, "")
        return "\n".join(self.written[episode.id] for episode in _best(material))


def _best(material: Material) -> list[Episode]:
    """The closest runs that got the best reward, so that the baselines are not handed failures."""
    top = max((run.reward for run in material.runs), default=0)
    return [run for run in material.runs if run.reward == top][:_EPISODES]


def _only(material: Material, *kept: Episode) -> Material:
    return replace(
        material,
        matches=[],
        episodes={episode.id: episode for episode in kept},
        closeness={episode.id: 1.0 for episode in kept},
        leads=[*kept],
        runs=[*kept],
        passages={episode.id: material.passages[episode.id] for episode in kept},
    )
