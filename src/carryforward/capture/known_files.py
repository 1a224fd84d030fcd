"""Which files an ingest can pass over, because they are as they were when they were last read."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from carryforward import __version__, watchlist
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.project.workspace import Workspace
from carryforward.records.session import Problem
from carryforward.store import derived, journal, projects, sources
from carryforward.text import fingerprint
from carryforward.transcripts.registry import readers

_AT_A_TIME = 50


class Trouble(Struct):
    """What a file gave that had a problem, no human turn, or an excluded project. The next run says the same."""

    source: str
    stamp: str
    reader: str
    sessions: int
    problems: list[Problem]
    notices: list[Problem]


class KnownFiles:
    def __init__(self, space: Workspace, extractor_version: str) -> None:
        self._space, self._version = space, extractor_version
        with space.database.reading() as connection:
            self._files = sources.read_before(connection, space.project if space.named else None)
            self._troubles = {one.source: one for one in derived.of(connection, space.project, Trouble)}
            self._excluded = [project.id for project in projects.every(connection) if project.excluded]
            self._scrubber = Scrubber([stone for _, stone in journal.everywhere(connection, Tombstone)])
        self._sources = {source for source, _ in self._files}
        self._changed = False
        self._read: dict[str, sources.Read] = {}

    def knows(self, source: str) -> bool:
        """In any state."""
        return self._key(source) in self._sources or source in self._troubles

    def settled(self, source: str, stamp: str) -> bool:
        return self._files.get((self._key(source), stamp), ("", False))[1]

    def has_read(self, source: str, stamp: str) -> bool:
        return self.settled(source, stamp) or self.trouble(source, stamp) is not None

    def project_of(self, source: str, stamp: str) -> str:
        """The id of the project that it went to."""
        return self._files.get((self._key(source), stamp), ("", False))[0]

    def trouble(self, source: str, stamp: str) -> Trouble | None:
        """None too where the readers have changed since, and may do better."""
        found = self._troubles.get(source)
        return found if found and (found.stamp, found.reader) == (stamp, self._reader()) else None

    def note(self, source: str, stamp: str, sessions: int, problems: list[Problem], notices: list[Problem]) -> None:
        self._changed |= self._troubles.pop(source, None) is not None
        if (problems or notices) and self._key(source) == source:
            self._troubles[source] = Trouble(source, stamp, self._reader(), sessions, problems, notices)
            self._changed = True

    def record(self, file: sources.Read) -> None:
        """Many at a time. Should we die first, the files are read again, and the archive knows them."""
        self._read[file.path] = replace(file, path=self._key(file.path))
        if len(self._read) >= _AT_A_TIME:
            self._save_read()

    def _save_read(self) -> None:
        if self._read:
            with self._space.database.writing() as connection:
                sources.record(connection, [*self._read.values()])
            self._read.clear()

    def save(self) -> None:
        self._save_read()
        if self._changed:
            there = [one for one in self._troubles.values() if Path(one.source).exists()]
            with self._space.database.writing() as connection:
                derived.put(connection, self._space.project, Trouble, there)

    def _key(self, source: str) -> str:
        """A path is not stored with forgotten words in it."""
        clean = self._scrubber.scrub(source)
        return source if clean == source else f"{clean} {fingerprint(source, length=6)}"

    def _reader(self) -> str:
        return fingerprint(self._version, str(self._space.named), *readers(), *self._excluded)


class Stamp(Struct):
    text: str  # changes when the file does, and with each release, whose readers may understand more of it
    size: int


def stamp_of(path: Path) -> Stamp:
    """Empty for a file that cannot be reached. Reading it will say why."""
    watchlist.database(path)
    log = Path(f"{path}-wal")  # a live SQLite database changes here first
    try:
        states = [path.stat(), *([log.stat()] if log.exists() else [])]
    except OSError:
        return Stamp("", 0)
    parts = (f"{state.st_size}:{state.st_mtime_ns}" for state in states)
    return Stamp(" ".join([__version__, *parts]), states[0].st_size)
