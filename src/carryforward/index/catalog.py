"""A project's three shelves, and how far they have followed the store."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward.index import documents
from carryforward.index.shelf import Shelf, Shelves, document
from carryforward.records.archive import Transcript
from carryforward.records.entry import Entry
from carryforward.records.session import Session
from carryforward.text import fingerprint

_STATE = "state.json"


class State(Struct):
    version: str
    seq: int = 0  # the last change that it has followed
    entries: dict[str, str] = {}  # a fingerprint of what was indexed, by id
    theses: dict[str, str] = {}  # a fingerprint of what a model made of each transcript, by its name
    forks: set[str] = set()  # transcripts whose first turns are indexed under another's name


class Catalog:
    """Whoever opens or updates it holds the project's index lock."""

    def __init__(self, folder: Path, version: str) -> None:
        self.folder = folder
        known = _saved_state(folder)
        fresh = known is None or known.version != version
        if fresh:
            discard(folder)
        self.state = State(version) if fresh or known is None else known
        self.shelves = {name: Shelf(folder / name, create=fresh) for name in Shelves}
        if fresh:
            self.followed(0)

    def followed(self, seq: int) -> None:
        """Called last. An update that was killed before this is simply done again."""
        self.state.seq = seq
        partial = self.folder / f"{_STATE}.new"
        partial.write_bytes(msgspec.json.encode(self.state))
        partial.replace(self.folder / _STATE)

    def replace_sessions(
        self, names: set[str], sessions: Iterator[tuple[Transcript, Session]], rewards: Mapping[str, float]
    ) -> None:
        """Drops what is indexed under these names, and adds the sessions, which come oldest first."""
        added: set[str] = set()
        self.state.forks -= names
        with ExitStack() as stack:
            writers = {name: stack.enter_context(shelf.writing()) for name, shelf in self.shelves.items()}
            for writer in writers.values():
                for name in names:
                    writer.delete_documents_by_term("owner", name)
            for transcript, session in sessions:
                ids = {event.id for event in session.events}
                if repeated := ids & added | ids.intersection(self._events_among(ids, but=names)):
                    self.state.forks.add(transcript.name)
                added |= ids
                for shelf, card in documents.of_session(session, transcript, repeated, rewards.get(transcript.name)):
                    writers[shelf].add_document(document(card))

    def replace_entries(self, entries: Sequence[Entry], agents: dict[str, str]) -> None:
        """Most changes to an entry are to its scores or status, which are read from the store and not from here."""
        cards = {entry.id: documents.of_entry(entry, agents) for entry in entries}
        wanted = {name: fingerprint(repr(card)) for name, card in cards.items()}
        if differing := sorted({name for name, _ in wanted.items() ^ self.state.entries.items()}):
            with self.shelves[Shelves.TALK].writing() as writer:
                for name in differing:
                    writer.delete_documents_by_term("owner", name)
                    if name in cards:
                        writer.add_document(document(cards[name]))
        self.state.entries = wanted

    def _events_among(self, ids: set[str], but: set[str]) -> Iterable[str]:
        episodes = self.shelves[Shelves.EPISODES].holding("event", ids)
        return (event for found in episodes if found["owner"][0] not in but for event in found["event"])


def _saved_state(folder: Path) -> State | None:
    try:
        return msgspec.json.decode((folder / _STATE).read_bytes(), type=State)
    except (OSError, ValueError):
        return None


def discard(folder: Path) -> None:
    # The state goes first, so that a folder that is half removed is never trusted.
    if folder.is_dir():
        (folder / _STATE).unlink(missing_ok=True)
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)
