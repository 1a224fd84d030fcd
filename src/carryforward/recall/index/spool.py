"""Keeps the documents that an ingest made while it had each session at hand, until the index takes them."""

import tempfile
from pathlib import Path
from typing import Self

import msgspec
from cramjam import zstd

from carryforward.entries.card import Card
from carryforward.recall.index import documents
from carryforward.recall.index.documents import Described
from carryforward.records.session import Session
from carryforward.store.appending import End
from carryforward.store.rows import Transcript


def packed(session: Session, transcript: Transcript, cards: list[Card]) -> bytes:
    return bytes(zstd.compress(msgspec.msgpack.encode(documents.of_session(session, transcript, made=cards)), 1))


class Spool:
    """A file with no name, so nothing is left of it for a forgetting to miss."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (closed on exit)
        self._places: dict[tuple[int, End], tuple[int, int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def put(self, transcript: Transcript, end: End, data: bytes) -> None:
        self._places[transcript.id, end] = self._file.seek(0, 2), self._file.write(data)

    def get(self, transcript: Transcript, end: End) -> Described | None:
        """None where it has none, or the transcript has grown since."""
        if not (place := self._places.get((transcript.id, end))):
            return None
        self._file.seek(place[0])
        return msgspec.msgpack.decode(bytes(zstd.decompress(self._file.read(place[1]))), type=Described)
