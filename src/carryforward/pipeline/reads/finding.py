"""Search and notes for a project."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from carryforward import config, extras, models
from carryforward.index.filters import Filters, Moment
from carryforward.index.question import ask
from carryforward.index.ranking import Ranking, rank
from carryforward.index.shelves import Shelves
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.forget.withheld import withheld
from carryforward.pipeline.metering import Metered
from carryforward.pipeline.reads import indexing
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.notes import assemble, picked
from carryforward.recall.notes.extractive import Extractive, of_project
from carryforward.recall.notes.extractive import weights_file as own_weights
from carryforward.recall.notes.material import Material, gather
from carryforward.recall.notes.written import Written
from carryforward.recall.pointers import Pointer, pointers
from carryforward.recall.search import Hit, SearchSettings, candidates_for, hits
from carryforward.recall.truth import Truth
from carryforward.records.errors import CarryError
from carryforward.records.history import History
from carryforward.records.model import ModelError
from carryforward.records.note import BUDGET, Note
from carryforward.text import count


class NoteSettings(Struct, forbid_unknown_fields=True):
    curator: Literal["extractive", "model", "trained"] = "extractive"


class Found(Struct):
    hits: list[Hit]
    messages: list[str]  # for the person: what was asked for and could not be used


def search(
    space: Workspace,
    query: str,
    k: int = 10,
    *,
    since: Moment = None,
    until: Moment = None,
    agent: str | None = None,
    kind: str | None = None,
    file: str | None = None,
) -> Found:
    """`until` includes the day that it names."""
    if k < 0:
        raise CarryError(f"The number of hits cannot be {k}.")
    filters = Filters.given(since, until, agent, kind, file)
    finder = _Finder(space, config.section(space.home, "search", SearchSettings))
    ranked = indexing.with_index(space, lambda index: finder.rank(index, query, filters, candidates_for(k)))
    return Found(hits(ranked.matches, finder.truth, k, successors=filters == Filters()), finder.messages)


def note(space: Workspace, task: str, budget: int = BUDGET) -> Note:
    """With no model of any kind, whatever the settings say, so that a hook can afford it."""
    return assemble.write(extractive(space), material(space, task), budget)


def note_as_configured(space: Workspace, task: str, budget: int = BUDGET) -> Note:
    finder = _Finder(space, config.section(space.home, "search", SearchSettings))
    found, made = finder.material(task), None
    if (name := config.section(space.home, "notes", NoteSettings).curator) != "extractive":
        try:
            made = assemble.write(_trained(space) if name == "trained" else _written(space), found, budget)
        except ModelError as error:
            finder.messages.append(f"{error} This is the extractive note.")
    made = made or assemble.write(extractive(space), found, budget)
    made.messages = finder.messages
    return made


def material(space: Workspace, task: str, before: datetime | None = None) -> Material:
    """What any curator would be given for this task, from all that is known or from what was known by then."""
    return _Finder(space, SearchSettings()).material(task, before)


def model_folder(space: Workspace) -> Path:
    """Where `carry train --model` puts the project's curator."""
    return weights_file(space).with_suffix(".model")


def weights_file(space: Workspace) -> Path:
    """Where a project keeps its own weights for the extractive curator, if it has any."""
    return own_weights(space.home, space.project.id)


def extractive(space: Workspace) -> Extractive:
    return of_project(space.home, space.project.id)


def episode_pointers(space: Workspace, history: History | None = None) -> list[Pointer]:
    """From the cached digests and not from the index, so that consolidation does not have to build that."""
    return pointers(history or Extractor(space.home).history(space), _truth(space))


def index_health(space: Workspace) -> tuple[bool, str]:
    """Whether search works, and a line on it. Reading the index is what mends it, so this does that too."""
    try:
        held, episodes = indexing.with_index(
            space, lambda index: (len(index.talk) + len(index.output), len(index.episodes))
        )
        messages = search(space, "index", 1).messages
    except CarryError as error:
        return False, str(error)
    passages = count(held, "passage or entry", "passages and entries")
    return not messages, " ".join([f"{count(episodes, 'episode')}, {passages}.", *messages])


class _Finder:
    def __init__(self, space: Workspace, settings: SearchSettings) -> None:
        self.space, self.settings = space, settings
        self.truth = _truth(space)
        self.messages: list[str] = []

    def material(self, task: str, before: datetime | None = None) -> Material:
        def read(index: Shelves) -> Material:
            return gather(index, task, self.truth, self.space.now(), self._alike(index, task), before)

        return indexing.with_index(self.space, read)

    def rank(self, index: Shelves, text: str, filters: Filters, most: int) -> Ranking:
        question = ask(text, index.talk, self.space.now())
        return rank(index, question, lambda _: self.truth.entries, filters, self._alike(index, text), most)

    def _alike(self, index: Shelves, text: str) -> dict[int, float]:
        if not self.settings.semantic or not text.strip():
            return {}
        try:
            from carryforward.index import meaning

            model = meaning.embedder(self.settings.model)
            alike, waiting = meaning.nearest(index, lambda _: self.truth.entries, model, text)
        except (ImportError, CarryError) as error:
            missing = isinstance(error, ImportError)
            cause = extras.needed("semantic", by="Search by meaning") if missing else str(error)
            self.messages.append(f"Only words were matched. {cause}")
            return {}
        if waiting:
            self.messages.append(f"Not embedded yet: {count(waiting, 'older passage')}. Each search does more.")
        return alike


def _written(space: Workspace) -> Written:
    if (model := models.configured(space.home)) is None:
        raise ModelError("No model is set under [model].")
    return Written(Metered(space, model))


def _trained(space: Workspace) -> picked.Picked:
    from carryforward.models.local import Local

    if not model_folder(space).is_dir():
        raise ModelError("This project has no trained model; `carry train --model` makes one.")
    return picked.Picked(Local.load(str(model_folder(space)), picked.OPENING))


def _truth(space: Workspace) -> Truth:
    return Truth(space.entries(), withheld(space))
