"""Search and notes for a project."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct

from carryforward import config, models
from carryforward.index import ranking
from carryforward.index.catalog import Catalog
from carryforward.index.documents import ENTRY
from carryforward.index.question import Question, ask
from carryforward.index.ranking import Ranking
from carryforward.index.shelf import Filters, Shelves
from carryforward.pipeline import indexing
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.metering import Metered
from carryforward.pipeline.withheld import withheld
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.notes import assemble
from carryforward.recall.notes.extractive import Extractive
from carryforward.recall.notes.material import Material, gather
from carryforward.recall.notes.written import Written
from carryforward.recall.pointers import Pointer, pointers
from carryforward.recall.search import Hit, hits
from carryforward.recall.truth import Truth
from carryforward.records.episode import Voice
from carryforward.records.errors import CarryError
from carryforward.records.history import History
from carryforward.records.kinds import Kind
from carryforward.records.model import ModelError
from carryforward.records.note import Note
from carryforward.text import count, printable

BUDGET = 1900
KINDS = (ENTRY, *Kind, *Voice)
Moment = str | date | None


class SearchSettings(Struct, forbid_unknown_fields=True):
    semantic: bool = False
    model: str = "Xenova/all-MiniLM-L6-v2"  # a name on Hugging Face, or a folder


class NoteSettings(Struct, forbid_unknown_fields=True):
    curator: Literal["extractive", "model"] = "extractive"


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
    if kind and kind not in KINDS:
        raise CarryError(f"There is no kind {kind!r}. The kinds are {', '.join(KINDS)}.")
    filters = Filters(_moment(since), _moment(until, end=True), agent or "", (kind,) if kind else (), file or "")
    finder = _Finder(space, config.section(space.home, "search", SearchSettings))
    _, ranked = indexing.with_index(space, lambda index: finder.rank(index, query, filters, 3 * k))
    return Found(hits(ranked.matches, finder.truth, k, successors=filters == Filters()), finder.messages)


def note(space: Workspace, task: str, budget: int = BUDGET) -> Note:
    """With no model of any kind, whatever the settings say, so that a hook can afford it."""
    return assemble.write(extractive(space), material(space, task), budget)


def note_as_configured(space: Workspace, task: str, budget: int = BUDGET) -> Note:
    finder = _Finder(space, config.section(space.home, "search", SearchSettings))
    found, made = finder.material(task), None
    if config.section(space.home, "notes", NoteSettings).curator == "model":
        try:
            if (model := models.configured(space.home)) is None:
                raise ModelError("No model is set under [model].")
            made = assemble.write(Written(Metered(space, model)), found, budget)
        except ModelError as error:
            finder.messages.append(f"{error} This is the extractive note.")
    made = made or assemble.write(extractive(space), found, budget)
    made.messages = finder.messages
    return made


def material(space: Workspace, task: str) -> Material:
    """What any curator would be given for this task."""
    return _Finder(space, SearchSettings()).material(task)


def weights_file(space: Workspace) -> Path:
    """Where a project keeps its own weights for the extractive curator, if it has any."""
    return space.home / "curators" / f"{space.project.id}.json"


def extractive(space: Workspace) -> Extractive:
    return Extractive.load(weights_file(space)) if weights_file(space).exists() else Extractive.load()


def episode_pointers(space: Workspace, history: History | None = None) -> list[Pointer]:
    """From the cached digests and not from the index, so that consolidation does not have to build that."""
    return pointers(history or Extractor(space.home).history(space), _truth(space))


def index_health(space: Workspace) -> tuple[bool, str]:
    """Whether search works, and a line on it. Reading the index is what mends it, so this does that too."""
    try:
        sizes = indexing.with_index(space, lambda index: {name: len(shelf) for name, shelf in index.shelves.items()})
        messages = search(space, "index", 1).messages
    except CarryError as error:
        return False, str(error)
    passages = count(sizes[Shelves.TALK] + sizes[Shelves.OUTPUT], "passage or entry", "passages and entries")
    return not messages, " ".join([f"{count(sizes[Shelves.EPISODES], 'episode')}, {passages}.", *messages])


class _Finder:
    def __init__(self, space: Workspace, settings: SearchSettings) -> None:
        self.space, self.settings = space, settings
        self.truth = _truth(space)
        self.messages: list[str] = []

    def material(self, task: str) -> Material:
        def read(index: Catalog) -> Material:
            return gather(index, printable(task), *self.rank(index, printable(task), Filters()), self.truth)

        return indexing.with_index(self.space, read)

    def rank(self, index: Catalog, text: str, filters: Filters, most: int = 0) -> tuple[Question, Ranking]:
        question = ask(text, index.shelves[Shelves.TALK], self.space.now())
        alike = self._alike(index, question.text) if self.settings.semantic and question.weights else {}
        return question, ranking.rank(index, question, self.truth.entries, filters, alike, most)

    def _alike(self, index: Catalog, text: str) -> dict[str, float]:
        try:
            from carryforward.index import meaning

            alike, waiting = meaning.nearest(index, self.truth.entries, meaning.embedder(self.settings.model), text)
        except (ImportError, CarryError) as error:
            cause = "The `semantic` extra is not installed" if isinstance(error, ImportError) else str(error)
            self.messages.append(f"{cause.rstrip('.')}. Only words were matched.")
            return {}
        if waiting:
            self.messages.append(f"Not embedded yet: {count(waiting, 'older passage')}. Each search does more.")
        return alike


def _truth(space: Workspace) -> Truth:
    return Truth(space.entries(), withheld(space))


def _moment(given: Moment, *, end: bool = False) -> datetime | None:
    if not given:
        return None
    text = given.strip() if isinstance(given, str) else given.isoformat()
    try:
        time = datetime.fromisoformat(text)
        time += timedelta(days=end and len(text) <= len("2026-06-21"))
    except (ValueError, OverflowError):
        raise CarryError(f"{text!r} is not a date. Write it as 2026-06-21 or 2026-06-21T14:30.") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
