"""What was seen of the repository, for the branches, files and names that entries depend on."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from carryforward.store.records import Change


class Fate(StrEnum):
    OPEN = "open"
    MERGED = "merged"
    ABANDONED = "abandoned"  # deleted with commits that the main branch never got
    GONE = "gone"  # deleted before we saw it, so nobody can tell which


class BranchState(Struct, frozen=True):
    fate: Fate
    tip: str = ""  # its last known commit of its own
    ended: datetime | None = None  # when it was first seen to be over


class FileState(Struct, frozen=True):
    exists: bool
    changed: datetime | None = None  # or was deleted


class Observed(Change, kw_only=True, frozen=True):
    """Only what differs from earlier records."""

    branches: dict[str, BranchState] = field(default_factory=dict)
    files: dict[str, FileState] = field(default_factory=dict)
    names: dict[str, FileState] = field(default_factory=dict)  # of symbols and dependencies


class Seen(Struct):
    """The latest state of each."""

    branches: dict[str, BranchState] = {}
    files: dict[str, FileState] = {}
    names: dict[str, FileState] = {}

    @classmethod
    def of(cls, records: list[Observed]) -> "Seen":
        seen = cls()
        for record in records:
            seen.branches |= record.branches
            seen.files |= record.files
            seen.names |= record.names
        return seen
