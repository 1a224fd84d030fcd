"""Brings a project's search index up to date with its store, at the moment when it is read."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from carryforward.distill.model.answered import Reading, theses, with_thesis
from carryforward.errors import CarryError
from carryforward.project import entry_rows
from carryforward.project.workspace import Workspace
from carryforward.recall.index import read_only, reader, writer
from carryforward.recall.index.writer import IndexWriter
from carryforward.recall.notes.note import EpisodeRewarded
from carryforward.records.session import Session
from carryforward.store import archive, changes
from carryforward.store.files import file_lock
from carryforward.store.rows import Transcript
from carryforward.store.schema import REVISION
from carryforward.text import fingerprint
from carryforward.transcripts.reading import reopen

T = TypeVar("T")


def folder(space: Workspace) -> Path:
    return space.cache / reader.FOLDER


def with_index(space: Workspace, read: Callable[[IndexWriter], T]) -> T:
    """Runs `read` on the current index. Damage may only show once a file is read, so that is done again too."""
    try:
        return read(_current(space))
    except BaseException as error:
        if not reader.is_damage(error):
            raise
    try:
        with _lock(space):
            writer.discard(folder(space))
        return read(_current(space))
    except OSError as error:
        raise CarryError(f"The search index in {folder(space)} cannot be written: {error}") from error


def _lock(space: Workspace) -> FileLock:
    return file_lock(space.home, f"{space.project.id}.search")


def _current(space: Workspace) -> IndexWriter:
    with _lock(space):
        index = IndexWriter(folder(space))
        with space.database.reading() as connection:
            # From its own last change, which a store that was restored from a backup no longer has.
            news = changes.since(connection, space.project, index.state.seq - 1)
        if index.state.seq and (not news or news.pop(0)[0] != index.state.seq):
            raise ValueError("the index is ahead of the store")
        if news:
            _follow(space, index, news)
        if (mark := read_only.mark(space.home, REVISION)) != index.state.store or news:
            index.followed(news[-1][0] if news else index.state.seq, mark)
        return index


def _follow(space: Workspace, index: IndexWriter, news: list[tuple[int, str, str]]) -> None:
    names = {name for _, subject, name in news if subject == changes.TRANSCRIPT}
    with space.database.reading() as connection:
        known = archive.every(connection, space.project)
        current = entry_rows.every(connection, space.project)
    live = {transcript.name: transcript for transcript in known if transcript.live}
    journal = space.journal(EpisodeRewarded, Reading)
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
