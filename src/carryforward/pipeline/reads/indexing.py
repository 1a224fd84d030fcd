"""Brings a project's search index up to date with its store, at the moment when it is read."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from carryforward.index import catalog, shelves
from carryforward.index.catalog import Catalog
from carryforward.pipeline.files import file_lock
from carryforward.pipeline.reading import reopen
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Transcript
from carryforward.records.errors import CarryError
from carryforward.records.note import EpisodeRewarded
from carryforward.records.review import Review, theses, with_thesis
from carryforward.records.session import Session
from carryforward.store import archive, changes, entries, glance
from carryforward.store.schema import REVISION
from carryforward.text import fingerprint

T = TypeVar("T")


def folder(space: Workspace) -> Path:
    return space.cache / shelves.FOLDER


def with_index(space: Workspace, read: Callable[[Catalog], T]) -> T:
    """Runs `read` on the current index. Damage may only show once a file is read, so that is done again too."""
    try:
        return read(_current(space))
    except BaseException as error:
        if not shelves.is_damage(error):
            raise
    try:
        with _lock(space):
            catalog.discard(folder(space))
        return read(_current(space))
    except OSError as error:
        raise CarryError(f"The search index in {folder(space)} cannot be written: {error}") from error


def _lock(space: Workspace) -> FileLock:
    return file_lock(space.home, f"{space.project.id}.search")


def _current(space: Workspace) -> Catalog:
    with _lock(space):
        index = Catalog(folder(space))
        with space.database.reading() as connection:
            # From its own last change, which a store that was restored from a backup no longer has.
            news = changes.since(connection, space.project, index.state.seq - 1)
        if index.state.seq and (not news or news.pop(0)[0] != index.state.seq):
            raise ValueError("the index is ahead of the store")
        if news:
            _follow(space, index, news)
        if (mark := glance.mark(space.home, REVISION)) != index.state.store or news:
            index.followed(news[-1][0] if news else index.state.seq, mark)
        return index


def _follow(space: Workspace, index: Catalog, news: list[tuple[int, str, str]]) -> None:
    names = {name for _, subject, name in news if subject == changes.TRANSCRIPT}
    with space.database.reading() as connection:
        known = archive.every(connection, space.project)
        current = entries.every(connection, space.project)
    live = {transcript.name: transcript for transcript in known if transcript.live}
    journal = space.journal(EpisodeRewarded, Review)
    summed_up = theses(journal)
    prints = {name: fingerprint(thesis) for name, thesis in summed_up.items()}
    names |= {name for name, _ in prints.items() ^ index.contents.theses.items()}
    index.contents.theses = prints
    if names - live.keys():  # turns that were indexed under a name that is gone now fall to its forks
        names |= index.contents.forks
    if names:
        rewards = {change.transcript: change.reward for change in journal.of(EpisodeRewarded)}
        sessions = _sessions(space, [live[name] for name in names & live.keys()])
        index.replace_sessions(names, ((t, with_thesis(s, summed_up.get(t.name))) for t, s in sessions), rewards)
    touched = {name for _, subject, name in news if subject == changes.ENTRY}
    touched |= index.contents.entries.keys() ^ {entry.id for entry in current}
    index.replace_entries(touched, current, {transcript.name: transcript.format for transcript in known})


def _sessions(space: Workspace, transcripts: list[Transcript]) -> Iterator[tuple[Transcript, Session]]:
    for transcript in sorted(transcripts, key=lambda known: (str(known.started), known.source, known.name)):
        with space.database.reading() as connection:
            text = archive.text_of(connection, transcript)
        with suppress(CarryError):  # its reader is not installed: the rest can still be searched
            yield transcript, reopen(transcript, text)
