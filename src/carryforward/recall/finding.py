"""Search and notes for a project."""

from datetime import datetime

from msgspec import Struct

from carryforward import config, extras
from carryforward.distill.providers.model import ModelError
from carryforward.entries.history import History
from carryforward.errors import CarryError
from carryforward.project.withheld import withheld
from carryforward.project.workspace import Workspace
from carryforward.recall import resuming
from carryforward.recall.index import indexing
from carryforward.recall.index.filters import Filters, Moment
from carryforward.recall.index.question import Question, ask
from carryforward.recall.index.ranking import Matches, rank
from carryforward.recall.index.reader import IndexReader
from carryforward.recall.notes import assemble, curators
from carryforward.recall.notes.material import Material, gather
from carryforward.recall.notes.note import BUDGET, LEAST_BUDGET, Note
from carryforward.recall.pointers import Pointer, pointers
from carryforward.recall.search import Hit, SearchSettings, candidates_for, explained, hits
from carryforward.recall.truth import Truth
from carryforward.text import count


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

    def read(index: IndexReader) -> list[Hit]:
        question = ask(query, index.talk, space.now())
        ranked = finder.rank(index, question, filters, candidates_for(k))
        found = hits(ranked.matches, finder.truth, k, successors=filters == Filters())
        return explained(found, question, index, finder.truth)

    return Found(indexing.with_index(space, read), finder.messages)


def note(space: Workspace, task: str, budget: int = BUDGET) -> Note:
    """With no model of any kind, whatever the settings say, so that a hook can afford it."""
    return _resumed(space, task, budget) or assemble.write(curators.extractive(space), material(space, task), budget)


def note_as_configured(space: Workspace, task: str, budget: int = BUDGET, *, for_an_agent: bool = False) -> Note:
    """An agent can choose and read further by itself, so where no model chooses for it, it is given cards too."""
    if resumed := _resumed(space, task, budget):
        return resumed
    finder = _Finder(space, config.section(space.home, "search", SearchSettings))
    found, made = finder.material(task), None
    try:
        if curator := curators.with_model(space):
            made = assemble.write(curator, found, budget)
    except ModelError as error:
        finder.messages.append(f"{error} This is the extractive note.")
    made = made or assemble.write(curators.extractive(space), found, budget, with_cards=for_an_agent)
    made.messages = finder.messages
    return made


def _resumed(space: Workspace, task: str, budget: int) -> Note | None:
    """Cards stay on the machine where the work was done, so a team's server has none to give."""
    is_asked = space.database.access is None and budget >= LEAST_BUDGET and resuming.is_asked(task)
    if is_asked and space.is_behind:
        space.refresh()
    return resuming.note(space, task, budget) if is_asked else None


def material(space: Workspace, task: str, before: datetime | None = None) -> Material:
    """What any curator would be given for this task, from all that is known or from what was known by then."""
    return _Finder(space, SearchSettings()).material(task, before)


def episode_pointers(space: Workspace, history: History) -> list[Pointer]:
    """From the cached digests and not from the index, so that consolidation does not have to build that."""
    return pointers(history, _truth(space))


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
        if space.is_behind:
            space.refresh()
        self.space, self.settings = space, settings
        self.truth = _truth(space)
        self.messages: list[str] = []

    def material(self, task: str, before: datetime | None = None) -> Material:
        def read(index: IndexReader) -> Material:
            return gather(index, task, self.truth, self.space.now(), self._alike(index, task), before)

        return indexing.with_index(self.space, read)

    def rank(self, index: IndexReader, question: Question, filters: Filters, most: int) -> Matches:
        return rank(index, question, lambda _: self.truth.entries, filters, self._alike(index, question.text), most)

    def _alike(self, index: IndexReader, text: str) -> dict[int, float]:
        if not self.settings.semantic or not text.strip():
            return {}
        try:
            from carryforward.recall.index import meaning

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


def _truth(space: Workspace) -> Truth:
    return Truth(space.entries(), withheld(space))
