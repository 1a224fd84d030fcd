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
from carryforward.hook.place import Place
from carryforward.index import shelves
from carryforward.index.filters import Filters
from carryforward.index.question import ask
from carryforward.index.ranking import Ranking, rank
from carryforward.index.shelves import Shelves
from carryforward.lifecycle.dates import as_served
from carryforward.recall import search as searching
from carryforward.recall.search import Hit, SearchSettings
from carryforward.recall.truth import Truth
from carryforward.records.entry import Entry
from carryforward.records.note import Note
from carryforward.store import location
from carryforward.store.glance import Glance

T = TypeVar("T")


def search(home: Path, project: str | Path, query: str, k: int, filters: Filters) -> list[Hit] | None:
    """`project` is its name, or a folder of it."""

    def read(view: _View) -> list[Hit]:
        question = ask(query, view.index.talk, view.now)
        ranked = rank(view.index, question, view.lookup, filters, {}, searching.candidates_for(k))
        return searching.hits(ranked.matches, view.truth_about(ranked), k, successors=filters == Filters())

    return None if config.section(home, "search", SearchSettings).semantic else _reading(home, project, read)


def note(home: Path, project: str | Path, task: str, budget: int) -> Note | None:
    """The extractive note, from words alone."""
    from carryforward.recall.notes import assemble, extractive, material

    def read(view: _View) -> Note:
        found = material.gather(view.index, task, view.truth(), view.now)
        return assemble.write(extractive.of_project(home, view.project), found, budget)

    return _reading(home, project, read)


class _View:
    def __init__(self, store: Glance, project: str, index: Shelves) -> None:
        self.store, self.project, self.index = store, project, index
        self.now = datetime.now(UTC)

    def lookup(self, ids: Collection[str]) -> dict[str, Entry]:
        return {entry.id: as_served(entry, self.now) for entry in self.store.entries_named(self.project, ids)}

    def truth(self) -> Truth:
        return Truth([as_served(entry, self.now) for entry in self.store.entries(self.project)], _never)

    def truth_about(self, ranked: Ranking) -> Truth:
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
        with closing(Glance(home)) as store:
            known = store.project_named(project) if isinstance(project, str) else Place(str(project)).project(str(home))
            folder = home / "cache" / known / shelves.FOLDER
            state = shelves.saved_state(folder)
            if not state or (state.seq, state.store) != (store.last_change(known), store.mark()) or store.withholds():
                return None
            return read(_View(store, known, Shelves(folder, state)))
    except BaseException as error:
        if isinstance(error, sqlite3.Error) or shelves.is_damage(error):
            return None
        raise


def _never(_text: str) -> bool:
    return False
