"""Which sessions are kept out: those that the hook has marked, and all that come of one of them."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection

from carryforward.capture.facts import Facts
from carryforward.errors import UnreadableError
from carryforward.hook import disk
from carryforward.store import archive, packing
from carryforward.store.rows import Project, Transcript
from carryforward.transcripts import opencode_db, reading

_HEAD = 2**18  # bytes


class PrivateSessions:
    def __init__(self, home: Path) -> None:
        self._home = str(home)

    def include(self, facts: Facts) -> bool:
        if facts.private or self.are_parents_of(facts):
            self.add(facts.id)  # for its own forks and subagents
            return True
        return disk.is_private(self._home, facts.id)

    def are_parents_of(self, facts: Facts) -> bool:
        return any(disk.is_private(self._home, name) for name in facts.parents)

    def began_like(self, facts: Facts) -> bool:
        """For a fork that does not name its parent, but has copied its turns."""
        return not self._openings.isdisjoint(facts.openings)

    def add(self, session: str) -> None:
        disk.touch(disk.private_file(self._home, session))

    def set_aside(self, connection: Connection, project: Project, known: list[Transcript]) -> None:
        """What was archived of a session before it was made private, and of its forks and subagents."""
        ending = [one for one in known if one.live]
        others = [one for one in archive.every(connection, project) if one.live and one not in known] if ending else []
        for transcript in ending:
            archive.amend(connection, project, transcript, live=False)
            self.add(transcript.session_id)
            ending += [one for one in others if one not in ending and _comes_of(connection, one, transcript)]

    @cached_property
    def names(self) -> list[str]:
        return [Path(mark).name for mark in disk.listed(disk.live(self._home, disk.PRIVATE))]

    @cached_property
    def _openings(self) -> set[str]:
        found = set[str]()
        for name in self.names:
            with suppress(OSError, ValueError, UnreadableError):
                path = Path(disk.load(disk.private_file(self._home, name)) or "")
                for facts in map(Facts.of, reading.documents_in(_start(path, name), str(path), path.name)):
                    # What a private fork has copied from an open session is not private.
                    found.update(() if facts.parents else facts.openings)
        return found


def _comes_of(connection: Connection, child: Transcript, parent: Transcript) -> bool:
    if (child.started and parent.started and child.started < parent.started) or child.format != parent.format:
        return False
    data = packing.unpack(archive.chunks_of(connection, child).values())
    return parent.session_id.encode() in data and parent.session_id in reading.reopen(child, data).parents


def _start(path: Path, session: str) -> bytes:
    if opencode_db.is_database(path):
        return "".join(text for _, text in opencode_db.split(path, only=session)).encode()
    with path.open("rb") as file:
        return file.read(_HEAD).decode("utf-8", "ignore").encode()
