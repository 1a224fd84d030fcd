"""The closed vocabularies of an entry. Each member compares equal to its string."""

from enum import StrEnum
from functools import cached_property

ARCHIVED_BY_HAND = "you archived it"  # the reason for that status


class Kind(StrEnum):
    CONSTRAINT = "constraint"
    DECISION = "decision"
    REJECTED = "rejected"
    OPEN_LOOP = "open_loop"
    VOLATILE = "volatile"
    PROCEDURE = "procedure"
    FACT = "fact"
    GLOSSARY = "glossary"

    @property
    def is_meant_to_end(self) -> bool:
        return self in (Kind.OPEN_LOOP, Kind.VOLATILE)

    @property
    def is_obeyed(self) -> bool:
        """Then nobody repeats it, so silence does not show that it is unused."""
        return self in (Kind.CONSTRAINT, Kind.REJECTED)


class Authority(StrEnum):
    """Who stands behind the words, highest first."""

    PERSON = "person"
    ACCEPTED = "accepted"
    AGENT = "agent"
    HEARSAY = "hearsay"

    @cached_property  # asked of every statement, many times
    def has_person(self) -> bool:
        return self in (Authority.PERSON, Authority.ACCEPTED)


class Status(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    PROPOSED = "proposed"


class Tier(StrEnum):
    SCRATCH = "scratch"
    WORKING = "working"
    LONG_TERM = "long_term"
