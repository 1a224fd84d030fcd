"""What the person asked to have forgotten, before and after it is erased."""

from msgspec import Struct, field

from carryforward.records.entry import Span
from carryforward.records.journal import Change

# Stands where words were erased.
MARK = "[forgotten]"
# ... and where they were never stored, since the person had marked them as private.
PRIVATE_MARK = "[private]"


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
    traces: tuple[Trace, ...] = ()  # phrases that stay out for good
    # An entry's sentences. They go from what held them at the time, and may be said again.
    local: tuple[Trace, ...] = ()
    spared: tuple[Trace, ...] = ()  # the sentences of other entries that have a local phrase in them
    # Ids are held as digests.
    within: dict[str, int] = field(default_factory=dict)  # each session that held a local phrase, and its last line
    sessions: tuple[str, ...] = ()  # those that go whole
    events: tuple[str, ...] = ()  # the turns of either, by which their copies in a fork are known


class Request(Struct, kw_only=True, frozen=True):
    """Made in a conversation. Its phrases are withheld until the person confirms it or declines it."""

    id: str  # the statement's
    span: Span
    phrases: tuple[str, ...]  # sentences
    everywhere: bool  # it is about the person, so it holds in every project
    entries: dict[str, str] = {}  # the ids of those that are meant, each with what it is
    values: tuple[str, ...] = ()  # personal ones, which others may have repeated
    spared: tuple[str, ...] = ()  # the texts of other entries that have the same words in them


class Declined(Change, kw_only=True, frozen=True):
    """The person did not mean a request to forget."""

    target: str
