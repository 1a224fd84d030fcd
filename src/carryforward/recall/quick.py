"""Search and notes while the index is current, without loading what it takes to open the store properly.

Each gives None wherever there is more to do or to say, and the caller then goes through `finding`.
"""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from carryforward import config
from carryforward.entries.dates import as_served
from carryforward.entries.entry import Entry
from carryforward.hook.disk import behind_file
from carryforward.hook.place import Place
from carryforward.recall import search as searching
from carryforward.recall.index import reader
from carryforward.recall.index.filters import Filters
from carryforward.recall.index.question import ask
from carryforward.recall.index.ranking import Matches, rank
from carryforward.recall.index.read_only import ReadOnlyStore
from carryforward.recall.index.reader import IndexReader
from carryforward.recall.notes.note import Note
from carryforward.recall.search import Hit, SearchSettings
from carryforward.recall.truth import Truth
from carryforward.store import location

T = TypeVar("T")


def search(home: Path, project: str | Path, query: str, k: int, filters: Filters) -> list[Hit] | None:
    """`project` is its name, or a folder of it."""

    def read(view: _View) -> list[Hit]:
        question = ask(query, view.index.talk, view.now)
        ranked = rank(view.index, question, view.lookup, filters, {}, searching.candidates_for(k))
        truth = view.truth_about(ranked)
        found = searching.hits(ranked.matches, truth, k, successors=filters == Filters())
        return searching.explained(found, question, view.index, truth)

    return None if config.section(home, "search", SearchSettings).semantic else _reading(home, project, read)


def note(home: Path, project: str | Path, task: str, budget: int) -> Note | None:
    """The extractive note, from words alone."""
    from carryforward.recall.notes import assemble, extractive, material

    def read(view: _View) -> Note:
        found = material.gather(view.index, task, view.truth(), view.now)
        return assemble.write(extractive.of_project(home, view.project), found, budget)

    return _reading(home, project, read)


class _View:
    def __init__(self, store: ReadOnlyStore, project: str, index: IndexReader) -> None:
        self.store, self.project, self.index = store, project, index
        self.now = datetime.now(UTC)

    def lookup(self, ids: Collection[str]) -> dict[str, Entry]:
        return {entry.id: as_served(entry, self.now) for entry in self.store.entries_named(self.project, ids)}

    def truth(self) -> Truth:
        return Truth([as_served(entry, self.now) for entry in self.store.entries(self.project)], _never)

    def truth_about(self, ranked: Matches) -> Truth:
        """From as few entries as can mark these matches, since a long history has thousands."""
        replaced = self.store.replaced_entries(self.project)
        wanted = {entry.superseded_by for entry in replaced if entry.superseded_by}
        successors = self.lookup(wanted)
        if len(successors) < len(wanted):  # one is known by an alias
            return self.truth()
        matched = [match.item for match in ranked.matches if isinstance(match.item, Entry)]
        return Truth([*replaced, *successors.values(), *matched], _never)


def _reading(home: Path, project: str | Path, read: Callable[[_View], T]) -> T | None:
    if location.url(home):
        return None
    try:
        with closing(ReadOnlyStore(home)) as store:
            known = store.project_named(project) if isinstance(project, str) else Place(str(project)).project(str(home))
            folder = home / "cache" / known / reader.FOLDER
            state = reader.saved_state(folder)
            if Path(behind_file(str(home), known)).is_file():
                return None
            if not state or (state.seq, state.store) != (store.last_change(known), store.mark()) or store.withholds():
                return None
            return read(_View(store, known, IndexReader(folder, state)))
    except BaseException as error:
        if isinstance(error, sqlite3.Error) or reader.is_damage(error):
            return None
        raise


def _never(_text: str) -> bool:
    return False
