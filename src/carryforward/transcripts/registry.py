"""Finds the reader for a text: the built-in ones, and those of other packages."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module, metadata
from typing import Protocol, cast, runtime_checkable

from carryforward.errors import UnreadableError
from carryforward.records.session import Session
from carryforward.transcripts import formats
from carryforward.transcripts.jsontext import LIST_START

ENTRY_POINT = "carryforward.readers"
_SURE, _START = 0.9, 4000  # bytes
_ONE_A_LINE = "if it is an agent's log made into one JSON list, give it one record a line again (`jq -c '.[]'`)"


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
def _loaded() -> tuple[dict[str, Reader], list[str]]:
    modules = [import_module(f"{formats.__name__}.{found.name}") for found in pkgutil.iter_modules(formats.__path__)]
    found, failures = {module.NAME: cast(Reader, module) for module in modules}, []
    for point in metadata.entry_points(group=ENTRY_POINT):
        try:
            plugin = point.load()
            plugin.sniff("")
            found[plugin.NAME] = plugin
        except Exception as error:  # another package's fault must not stop the other readers
            failures.append(f"the reader {point.name} could not be loaded ({type(error).__name__}: {error})")
    return found, failures


def readers() -> dict[str, Reader]:
    return _loaded()[0]


def broken_plugins() -> list[str]:
    """A clause for each reader of another package that cannot be used."""
    return _loaded()[1]


def read(reader: Reader, text: str | bytes) -> Session:
    """Bytes are UTF-8. A reader of large logs may say that it takes them as they are."""
    if isinstance(text, bytes) and not getattr(reader, "TAKES_BYTES", False):
        text = text.decode()
    return reader.read(cast(str, text))


def reader_for(text: str | bytes) -> Reader:
    if isinstance(text, bytes):
        # The logs that grow large are known by their start, and are then never decoded whole.
        sureness, name = _surest(text[:_START].decode("utf-8", "ignore"))
        if sureness >= _SURE:
            return readers()[name]
        text = text.decode()
    if not text or text.isspace():
        raise UnreadableError("the file is empty")
    sureness, name = _surest(text)
    if sureness <= 0:
        hint = [_ONE_A_LINE] if LIST_START.match(text) else []
        raise UnreadableError("; ".join(["not a transcript in any known format", *hint, *broken_plugins()]), line=1)
    return readers()[name]


def _surest(text: str) -> tuple[float, str]:
    return max((reader.sniff(text), name) for name, reader in readers().items())
