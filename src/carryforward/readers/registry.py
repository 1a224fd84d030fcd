"""Finds the reader for a text: the built-in ones, and those of other packages."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module, metadata
from typing import Protocol, cast, runtime_checkable

from carryforward.readers import formats
from carryforward.records.errors import UnreadableError
from carryforward.records.session import Session

ENTRY_POINT = "carryforward.readers"


class Reader(Protocol):
    NAME: str

    def sniff(self, text: str) -> float:
        """How sure it is, from 0 to 1, that the text is in this format. The surest reader gets it."""

    def read(self, text: str) -> Session:
        """The one session in the text. A broken line goes to `Session.problems`, and the rest is read."""


@runtime_checkable
class Bundle(Protocol):
    """A reader whose files hold many sessions."""

    def split(self, text: str) -> Iterator[tuple[str, str]]:
        """A lasting label and a text for each session. Each text is archived by itself, then given to `read`."""


@cache
def readers() -> dict[str, Reader]:
    modules = [import_module(f"{formats.__name__}.{found.name}") for found in pkgutil.iter_modules(formats.__path__)]
    modules += [point.load() for point in metadata.entry_points(group=ENTRY_POINT)]
    return {module.NAME: cast(Reader, module) for module in modules}


def reader_for(text: str) -> Reader:
    if not text.strip():
        raise UnreadableError("the file is empty")
    sureness, name = max((reader.sniff(text), name) for name, reader in readers().items())
    if sureness <= 0:
        raise UnreadableError("not a transcript in any known format", line=1)
    return readers()[name]
