"""Search and notes for a project."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from carryforward.index import ranking
from carryforward.index.catalog import Catalog
from carryforward.index.documents import ENTRY
from carryforward.index.question import Question, ask
from carryforward.index.ranking import Ranking
from carryforward.index.shelf import Filters, Shelves
from carryforward.pipeline import indexing
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.notes import assemble
from carryforward.recall.notes.extractive import Extractive
from carryforward.recall.notes.material import Curator, Material, gather
from carryforward.recall.search import Hit, hits
from carryforward.recall.truth import Truth
from carryforward.records.episode import Voice
from carryforward.records.errors import CarryError
from carryforward.records.kinds import Kind
from carryforward.records.note import Note
from carryforward.text import printable

BUDGET = 1900
KINDS = (ENTRY, *Kind, *Voice)
Moment = str | date | None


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
) -> list[Hit]:
    """`until` includes the day that it names."""
    if k < 0:
        raise CarryError(f"The number of hits cannot be {k}.")
    if kind and kind not in KINDS:
        raise CarryError(f"There is no kind {kind!r}. The kinds are {', '.join(KINDS)}.")
    filters = Filters(_moment(since), _moment(until, end=True), agent or "", (kind,) if kind else (), file or "")
    truth = _truth(space)
    found = indexing.with_index(space, lambda index: _rank(space, index, query, truth, filters, 3 * k)[1])
    return hits(found.matches, truth, k, successors=filters == Filters())


def note(space: Workspace, task: str, budget: int = BUDGET, curator: Curator | None = None) -> Note:
    if budget < assemble.LEAST_BUDGET:
        raise CarryError(f"A note needs a budget of at least {assemble.LEAST_BUDGET} tokens, not {budget}.")
    task = printable(task)
    return assemble.write(curator or extractive(space), material(space, task), task, budget)


def material(space: Workspace, task: str) -> Material:
    truth = _truth(space)
    return indexing.with_index(space, lambda index: gather(index, *_rank(space, index, task, truth, Filters()), truth))


def weights_file(space: Workspace) -> Path:
    """Where a project keeps its own weights for the extractive curator, if it has any."""
    return space.home / "curators" / f"{space.project.id}.json"


def extractive(space: Workspace) -> Extractive:
    return Extractive.load(weights_file(space)) if weights_file(space).exists() else Extractive.load()


def _truth(space: Workspace) -> Truth:
    return Truth(space.entries(), lambda text: False)


def _rank(
    space: Workspace, index: Catalog, text: str, truth: Truth, filters: Filters, most: int = 0
) -> tuple[Question, Ranking]:
    question = ask(text, index.shelves[Shelves.TALK], space.now())
    return question, ranking.rank(index, question, truth.entries, filters, most)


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
