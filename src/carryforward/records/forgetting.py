"""What the person asked to have forgotten, before and after it is erased."""

from msgspec import Struct

from carryforward.records.entry import Span
from carryforward.records.journal import Change

# Stands where words were erased.
MARK = "[forgotten]"


class Trace(Struct, frozen=True):
    """Enough to know a phrase when it is seen again, and not enough to read it."""

    words: int
    anchor: int  # the place of its longest word
    hint: int  # a few bits of that word, shared with thousands of others, so that most text needs no hashing
    digest: str


class Tombstone(Change, kw_only=True, frozen=True):
    """In the journal once it has been carried out. A file holds it too, for a database that comes from a backup."""

    id: str  # random; the salt of its digests
    project: str  # its name; empty for all projects
    traces: tuple[Trace, ...] = ()
    sessions: tuple[str, ...] = ()  # digests of their ids


class Request(Struct, kw_only=True, frozen=True):
    """Made in a conversation. Its phrases are withheld until the person confirms it or declines it."""

    id: str  # the statement's
    span: Span
    phrases: tuple[str, ...]
    everywhere: bool  # it is about the person, so it holds in every project


class Declined(Change, kw_only=True, frozen=True):
    """The person did not mean a request to forget."""

    target: str
