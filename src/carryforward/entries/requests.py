"""Requests to forget that were made in a conversation, and wait for the person."""

import re

from msgspec import Struct

from carryforward.entries.entry import Span
from carryforward.store.records import Change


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


_NUMBERED = re.compile(r"\d.{0,100} |\d{5}")


def is_unmistakable(value: str) -> bool:
    """An address or a number means one thing wherever it stands. "Max" and "Apple" do not."""
    return bool(_NUMBERED.search(value))
