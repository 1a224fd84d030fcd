"""What the person asked to have forgotten, before and after it is erased."""

from msgspec import Struct, field

from carryforward.store.records import Change


class Trace(Struct, frozen=True, dict=True):
    """Enough to know a phrase when it is seen again, and not enough to read it."""

    words: int
    anchor: int  # the place of its longest word
    hint: int  # a few bits of that word, shared with thousands of others, so that most text needs no hashing
    digest: str

    @property
    def plain(self) -> list[str]:
        """Its words, in the process that made it, where they make a search quick. No field, so never stored or sent."""
        words: list[str] = self.__dict__.get("plain", [])
        return words

    def knowing(self, words: list[str]) -> "Trace":
        self.__dict__["plain"] = words
        return self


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
