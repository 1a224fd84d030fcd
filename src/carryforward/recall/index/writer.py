"""A project's index as it is written."""

import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward.entries.entry import Entry
from carryforward.recall.index import documents
from carryforward.recall.index.reader import STATE, VERSION, IndexReader, State, saved_state
from carryforward.recall.index.text_index import any_of
from carryforward.text import fingerprint

_CONTENTS = "contents.json"
_MANY = 10  # sessions
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
# Gives a session's documents, less those of the events with these numbers.
Describe = Callable[[Collection[int]], documents.Described]


class Indexed(Struct):
    """What only an update needs to know."""

    entries: dict[str, str] = {}  # a fingerprint of what was indexed, by id
    theses: dict[str, str] = {}  # a fingerprint of what a model made of each transcript, by its name
    forks: set[str] = set()  # transcripts whose first turns are indexed under another's name


class IndexWriter(IndexReader):
    """Whoever opens or updates it holds the project's index lock."""

    def __init__(self, folder: Path) -> None:
        if known := saved_state(folder):
            super().__init__(folder, known)
            return
        discard(folder)
        super().__init__(folder, State(VERSION), create=True)
        self._save(_CONTENTS, Indexed())
        self.followed(0, "")

    @cached_property
    def contents(self) -> Indexed:
        return msgspec.json.decode((self.folder / _CONTENTS).read_bytes(), type=Indexed)

    def followed(self, seq: int, store: str) -> None:
        """Called last. An update that was killed before this is simply done again."""
        self.state = State(VERSION, seq, store)
        self._save(_CONTENTS, self.contents)
        self._save(STATE, self.state)

    def replace_sessions(self, names: set[str], sessions: Iterator[tuple[str, Describe]]) -> None:
        """Drops what is indexed under these names, and adds the sessions, which come oldest first."""
        added: set[int] = set()
        self.contents.forks -= names
        if len(names) >= _MANY:
            _keep_the_heap_small()
        with ExitStack() as stack:
            writers = {index: stack.enter_context(index.writing()) for index in (self.talk, self.output, self.episodes)}
            for writer in writers.values():
                for name in names:
                    writer.delete_documents_by_term("owner", name)
            for name, describe in sessions:
                made = describe(())
                if repeated := added.intersection(made.events) | self._held_elsewhere(made.events, names):
                    self.contents.forks.add(name)
                    made = describe(repeated)
                added.update(made.events)
                for index, described in zip(writers, (made.said, made.output, made.tasks), strict=True):
                    for one in described:
                        writers[index].add_document(index.document(one))

    def replace_entries(self, names: set[str], entries: Sequence[Entry], agents: dict[str, str]) -> None:
        """Most changes to an entry are to its scores or status, which are read from the store and not from here."""
        known = self.contents.entries
        described = {entry.id: documents.of_entry(entry, agents) for entry in entries if entry.id in names}
        wanted = {name: fingerprint(repr(one)) for name, one in described.items()}
        if differing := sorted(name for name in names if wanted.get(name) != known.get(name)):
            with self.talk.writing() as writer:
                for name in differing:
                    writer.delete_documents_by_term("owner", name)
                    known.pop(name, None)
                    if name in described:
                        writer.add_document(self.talk.document(described[name]))
        known |= wanted

    def _held_elsewhere(self, events: Collection[int], owners: set[str]) -> set[int]:
        """Those of the events that are indexed under none of these owners."""
        theirs = any_of("owner", owners)

        def is_held(*some: int) -> bool:
            return bool(self.episodes.scores(any_of("event", some).and_must_not_match(theirs), 1))

        return set(filter(is_held, events)) if len(self.episodes) and is_held(*events) else set()

    def _save(self, name: str, record: Struct) -> None:
        partial = self.folder / f"{name}.new"
        partial.write_bytes(msgspec.json.encode(record))
        partial.replace(self.folder / name)


def _keep_the_heap_small() -> None:
    """glibc keeps what tantivy's short-lived threads free, which adds up to 100 MB over a large ingest."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
            ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**18)


def discard(folder: Path) -> None:
    # The state goes first, so that a folder that is half removed is never trusted.
    if folder.is_dir():
        (folder / STATE).unlink(missing_ok=True)
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)
