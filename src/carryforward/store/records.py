"""The journal: everything that anyone did which no transcript holds. With the archive, it is the truth."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Struct

from carryforward.kinds import Authority


class Change(Struct, kw_only=True, frozen=True):
    """One record of the journal. A subclass's name and fields are part of the stored format: add, never rename."""

    time: datetime
    author: Authority = Authority.PERSON
    by: str = ""  # on a team's server, the person whose token made it


class Opened(Change, kw_only=True, frozen=True):
    """Somebody asked for this entry by its id. That is use; being delivered is not."""

    target: str


class InstructionFiles(Change, kw_only=True, frozen=True):
    """What the repository's own AGENTS.md, CLAUDE.md and the like said when they were last seen to change."""

    files: dict[str, str]


class MemoryFile(Change, kw_only=True, frozen=True):
    """What a file of an agent's own memory said of the project when it was seen to change. It stays on this machine."""

    client: str
    path: str
    written: datetime | None = None
    lines: tuple[str, ...] = ()


C = TypeVar("C", bound=Change)
_AUTHOR = msgspec.json.Decoder(Change)


class Journal:
    """A project's changes, oldest first. Each type is decoded only when somebody asks for it."""

    def __init__(self, rows: Iterable[tuple[str, str]] = ()) -> None:
        self._bodies: dict[str, list[str]] = defaultdict(list)
        for name, body in rows:
            self._bodies[name].append(body)

    @staticmethod
    def row(change: Change) -> tuple[str, str]:
        return type(change).__name__, msgspec.json.encode(change).decode()

    def of(self, kind: type[C]) -> list[C]:
        return [msgspec.json.decode(body, type=kind) for body in self._bodies[kind.__name__]]

    def by(self, *people: str) -> "Journal":
        """The records that these people made."""
        rows = ((name, body) for name, bodies in self._bodies.items() for body in bodies)
        return Journal((name, body) for name, body in rows if _AUTHOR.decode(body).by in people)

    def add(self, change: Change) -> None:
        name, body = self.row(change)
        self._bodies[name].append(body)

    def latest(self, kind: type[C]) -> C | None:
        bodies = self._bodies[kind.__name__]
        return msgspec.json.decode(bodies[-1], type=kind) if bodies else None
