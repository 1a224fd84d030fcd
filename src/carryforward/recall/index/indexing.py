"""Brings a project's search index up to date with its store, at the moment when it is read."""

from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from carryforward.collector import without_collector
from carryforward.distill.model.answered import Reading, theses, with_thesis
from carryforward.errors import CarryError
from carryforward.project import entry_rows
from carryforward.project.workspace import Workspace
from carryforward.recall.index import documents, read_only, reader, writer
from carryforward.recall.index.documents import Described
from carryforward.recall.index.spool import Spool
from carryforward.recall.index.writer import Describe, IndexWriter
from carryforward.recall.notes.note import EpisodeRewarded
from carryforward.records.session import Session
from carryforward.store import archive, changes, packing
from carryforward.store.appending import End
from carryforward.store.files import file_lock
from carryforward.store.rows import Transcript
from carryforward.store.schema import REVISION
from carryforward.text import fingerprint
from carryforward.transcripts.reading import reopen
from carryforward.transcripts.registry import readers

T = TypeVar("T")


def folder(space: Workspace) -> Path:
    return space.cache / reader.FOLDER


def with_index(space: Workspace, read: Callable[[IndexWriter], T], spool: Spool | None = None) -> T:
    """Runs `read` on the current index. Damage may only show once a file is read, so that is done again too."""
    try:
        return read(_current(space, spool))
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


def _current(space: Workspace, spool: Spool | None = None) -> IndexWriter:
    with _lock(space):
        index = IndexWriter(folder(space))
        with space.database.reading() as connection:
            # From its own last change, which a store that was restored from a backup no longer has.
            news = changes.since(connection, space.project, index.state.seq - 1)
        if index.state.seq and (not news or news.pop(0)[0] != index.state.seq):
            raise ValueError("the index is ahead of the store")
        if news:
            with without_collector():
                _follow(space, index, news, spool)
        if (mark := read_only.mark(space.home, REVISION)) != index.state.store or news:
            index.followed(news[-1][0] if news else index.state.seq, mark)
        return index


def _follow(space: Workspace, index: IndexWriter, news: list[tuple[int, str, str]], spool: Spool | None) -> None:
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
        ordered = sorted(
            (live[name] for name in names & live.keys()), key=lambda one: (str(one.started), one.source, one.name)
        )
        # One whose reader is not installed is left out, and the rest can still be searched.
        readable = (one for one in ordered if one.format in readers())
        index.replace_sessions(
            names,
            (
                (one.name, _describer(space, one, summed_up.get(one.name), rewards.get(one.name), spool))
                for one in readable
            ),
        )
    touched = {name for _, subject, name in news if subject == changes.ENTRY}
    touched |= index.contents.entries.keys() ^ {entry.id for entry in current}
    index.replace_entries(touched, current, {transcript.name: transcript.format for transcript in known})


def _describer(
    space: Workspace, transcript: Transcript, thesis: str | None, reward: float | None, spool: Spool | None
) -> Describe:
    @cache
    def session() -> Session:
        with space.database.reading() as connection:
            data = packing.unpack(archive.chunks_of(connection, transcript).values())
        return with_thesis(reopen(transcript, data), thesis)

    def describe(repeated: Collection[int]) -> Described:
        if spool and not (repeated or thesis or reward is not None):
            with space.database.reading() as connection:
                last = archive.last_chunk(connection, transcript)
            if last and (made := spool.get(transcript, End.of(last))):
                return made
        return documents.of_session(session(), transcript, repeated, reward)

    return describe
