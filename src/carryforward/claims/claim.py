"""What rules can tell about a statement from its shape: its key, how it was marked, and what would end it."""

from enum import StrEnum

from msgspec import Struct

from carryforward.kinds import Kind


class Scope(StrEnum):
    PRIVATE = "private"  # this person, in this project
    PROJECT = "project"
    USER = "user"  # this person, in all their projects


class On(StrEnum):
    """What an expiry waits for. Beside each, what its value is."""

    DATE = "date"  # the last day on which the entry holds, as 2026-06-21
    SESSIONS = "sessions"  # how many later sessions it lasts
    BRANCH = "branch"  # the branch that will be merged or gone
    FILE_CHANGED = "file_changed"  # a path within the repository
    FILE_GONE = "file_gone"
    SYMBOL_GONE = "symbol_gone"  # an identifier
    DEPENDENCY_GONE = "dependency_gone"  # a package
    ENTRY = "entry"  # the id of the entry that will close
    KEY = "key"  # the key that will get another value
    WORDS = "words"  # a condition that only a reader can judge


class Expiry(Struct, frozen=True):
    """What would make an entry stale."""

    on: On
    value: str = ""

    def __str__(self) -> str:
        return _STALE_WHEN[self.on].format(self.value)


_STALE_WHEN = {
    On.DATE: "{} has passed",
    On.SESSIONS: "{} more session(s) have passed",
    On.BRANCH: "branch {} is merged or gone",
    On.FILE_CHANGED: "{} has changed",
    On.FILE_GONE: "{} is gone",
    On.SYMBOL_GONE: "{} is gone from the code",
    On.DEPENDENCY_GONE: "{} is no longer a dependency",
    On.ENTRY: "entry {} is closed",
    On.KEY: "{} has another value",
    On.WORDS: "{}",
}


class Claim(Struct, kw_only=True, frozen=True, omit_defaults=True):
    first: int = 0  # the sentences of the turn that it covers, inclusive
    last: int = 0
    text: str = ""  # where the claim is less, or more, than those sentences
    kind: Kind | None = None
    key: str | None = None
    value: str = ""
    many: bool = False  # the key holds a set
    negated: bool = False  # the value does not hold, or no longer
    replaces: tuple[str, ...] = ()  # values that it names as the old ones
    tentative: bool = False  # it may stand beside another value, so it cannot retire one unasked
    argued: bool = False  # it says what was wrong with the old value
    marked: bool = False  # the person asked for it to be remembered
    standing: bool = False  # its shape alone shows a standing condition
    passing: bool = False  # its shape alone shows an activity or a request, which is not filed
    until: Expiry | None = None  # an end that a model found
    hedged: bool = False
    hearsay: bool = False
    scope: Scope = Scope.PROJECT
    forget: str = ""  # what the person asked to have forgotten; such a claim makes no entry


def covers(value: str, other: str) -> bool:
    """Whether the first says all that the second does: "postgres 16" covers "postgres"."""
    return set(other.replace(",", " ").split()) <= set(value.replace(",", " ").split())


def related(value: str, other: str) -> bool:
    return covers(value, other) or covers(other, value)
