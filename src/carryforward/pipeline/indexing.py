"""Brings a project's search index up to date with its store, at the moment when it is read."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from tantivy import tantivy

import carryforward
from carryforward.index import catalog
from carryforward.index.catalog import Catalog
from carryforward.pipeline.reading import reopen
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Transcript
from carryforward.records.errors import CarryError
from carryforward.records.note import EpisodeRewarded
from carryforward.records.review import Review, theses, with_thesis
from carryforward.records.session import Session
from carryforward.store import archive, changes, entries
from carryforward.text import fingerprint

T = TypeVar("T")
# A change to any of these can change what is indexed.
_INDEXING_CODE = ("index/*.py", "readers/**/*.py", "records/episode.py", "terms.py")


def folder(space: Workspace) -> Path:
    return space.cache / "search"


def with_index(space: Workspace, read: Callable[[Catalog], T]) -> T:
    """Runs `read` on the current index. Damage may only show once a file is read, so that is done again too."""
    try:
        return read(_current(space))
    except BaseException as error:
        if not _is_damage(error):
            raise
    try:
        discard(space)
        return read(_current(space))
    except OSError as error:
        raise CarryError(f"The search index in {folder(space)} cannot be written: {error}") from error


def discard(space: Workspace) -> None:
    """A deleted document stays in tantivy's files until they are merged, so forgetting has to call this."""
    with _lock(space):
        catalog.discard(folder(space))


def _is_damage(error: BaseException) -> bool:
    # A panic in Rust arrives as a class that cannot be imported, and that is not an Exception.
    return isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException"


def _lock(space: Workspace) -> FileLock:
    return FileLock(space.home / "locks" / f"{space.project.id}.search.lock")


def _current(space: Workspace) -> Catalog:
    with _lock(space):
        index = Catalog(folder(space), _version())
        with space.database.reading() as connection:
            # From its own last change, which a store that was restored from a backup no longer has.
            news = changes.since(connection, space.project, index.state.seq - 1)
        if index.state.seq and (not news or news.pop(0)[0] != index.state.seq):
            raise ValueError("the index is ahead of the store")
        if news:
            _follow(space, index, {name for _, subject, name in news if subject == changes.TRANSCRIPT})
            index.followed(news[-1][0])
        return index


def _follow(space: Workspace, index: Catalog, names: set[str]) -> None:
    with space.database.reading() as connection:
        known = archive.every(connection, space.project)
        current = entries.every(connection, space.project)
    live = {transcript.name: transcript for transcript in known if transcript.live}
    journal = space.journal(EpisodeRewarded, Review)
    summed_up = theses(journal)
    prints = {name: fingerprint(thesis) for name, thesis in summed_up.items()}
    names |= {name for name, _ in prints.items() ^ index.state.theses.items()}
    index.state.theses = prints
    if names - live.keys():  # turns that were indexed under a name that is gone now fall to its forks
        names |= index.state.forks
    if names:
        rewards = {change.transcript: change.reward for change in journal.of(EpisodeRewarded)}
        sessions = _sessions(space, [live[name] for name in names & live.keys()])
        index.replace_sessions(names, ((t, with_thesis(s, summed_up.get(t.name))) for t, s in sessions), rewards)
    index.replace_entries(current, {transcript.name: transcript.format for transcript in known})


def _sessions(space: Workspace, transcripts: list[Transcript]) -> Iterator[tuple[Transcript, Session]]:
    by_name = theses(space.journal(Review))
    for transcript in sorted(transcripts, key=lambda known: (str(known.started), known.source, known.name)):
        with space.database.reading() as connection:
            text = archive.text_of(connection, transcript)
        with suppress(CarryError):  # its reader is not installed: the rest can still be searched
            yield transcript, with_thesis(reopen(transcript, text), by_name.get(transcript.name))


@cache
def _version() -> str:
    package = Path(carryforward.__file__).parent
    files = sorted(path for pattern in _INDEXING_CODE for path in package.glob(pattern))
    return fingerprint(tantivy.__version__, *(path.read_text(encoding="utf-8") for path in files))
