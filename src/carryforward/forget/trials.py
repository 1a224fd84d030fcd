"""What a tombstone does to each archived transcript.

The plan, the erasure and the search after it all need that. A transcript is read again only if it has changed since.
"""

import io
from collections.abc import Iterator

from msgspec import Struct
from sqlalchemy import Connection

from carryforward.collector import without_collector
from carryforward.distill.rules import digests
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.digest import Digest
from carryforward.forget import bystanders
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.store import archive, packing
from carryforward.store.rows import Project, Transcript
from carryforward.text import fingerprint
from carryforward.transcripts import cleaning
from carryforward.transcripts.reading import Document, has_shape, shape
from carryforward.transcripts.registry import readers

_MOST_KEPT = 50_000_000  # compressed bytes; any more are made again when they are needed


class Trial(Struct, kw_only=True):
    chunks: packing.Chunks | None = None  # the new text, or None if it goes whole
    is_intact: bool = True
    digest: bytes | None = None  # of the new text, packed
    fates: dict[str, str] = {}


class Trials:
    """Of one tombstone."""

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self._wordless: set[str] = set()
        self._tried: dict[str, Trial | None] = {}
        self._kept = 0

    def is_wordless(self, transcript: Transcript, chunks: packing.Chunks) -> bool:
        """Whether it is known to have none of the tombstone's phrases."""
        return _state(transcript, chunks) in self._wordless

    def holders(self, connection: Connection, project: Project, stone: Tombstone) -> Iterator[tuple[Transcript, bytes]]:
        """The transcripts that have one of its phrases."""
        for transcript in archive.every(connection, project):
            if data := self._with_words(transcript, archive.chunks_of(connection, transcript), stone):
                yield transcript, data

    def of(self, connection: Connection, transcript: Transcript, stone: Tombstone) -> Trial | None:
        """None if its text stays as it is."""
        chunks = archive.chunks_of(connection, transcript)
        if (state := _state(transcript, chunks)) in self._tried:
            return self._tried[state]
        with without_collector():
            trial = self._try(connection, transcript, chunks, stone)
        size = sum(map(len, trial.chunks.values())) if trial and trial.chunks else 0
        if self._kept + size <= _MOST_KEPT:
            self._tried[state], self._kept = trial, self._kept + size
        return trial

    def _with_words(self, transcript: Transcript, chunks: packing.Chunks, stone: Tombstone) -> bytes:
        if (stone.traces or stone.local) and not self.is_wordless(transcript, chunks):
            if Scrubber([stone], local=True).finds(data := unpacked(chunks)):
                return data
            self._wordless.add(_state(transcript, chunks))
        return b""

    def _try(
        self, connection: Connection, transcript: Transcript, chunks: packing.Chunks, stone: Tombstone
    ) -> Trial | None:
        """A large log is held in as few forms at once as it can be."""
        is_readable = transcript.format in readers()  # a reader that is gone must not stop the erasure
        if cleaning.is_named(transcript, stone):
            before = self._digest(connection, transcript, chunks) if is_readable else None
            return Trial(fates=bystanders.compared(before, None) if before else {})
        may_be_a_fork = stone.sessions and stone.events and is_readable
        data = unpacked(chunks) if may_be_a_fork else self._with_words(transcript, chunks, stone)
        if not data:
            return None
        if not is_readable:
            return Trial(chunks=packing.pack(Scrubber([stone], local=True).scrub(data)), is_intact=False)
        document = Document.of(transcript, data)
        del data
        if cleaning.is_barred(document, [stone]):
            return Trial(fates=bystanders.compared(self._digest(connection, transcript, chunks), None))
        was = shape(document.session)
        if (clean := cleaning.cleaned(document, stone)) == document.data:
            return None
        del document
        packed, session = packing.pack(clean), Document.of(transcript, clean).session
        del clean
        is_intact, after = has_shape(session, was), self.extractor.digest(transcript, session)
        del session
        fates = bystanders.compared(self._digest(connection, transcript, chunks), after)
        return Trial(chunks=packed, is_intact=is_intact, digest=digests.pack_digest(after), fates=fates)

    def _digest(self, connection: Connection, transcript: Transcript, chunks: packing.Chunks) -> Digest:
        stored = digests.of(connection, transcript, self.extractor.version)
        return stored or self.extractor.digest(transcript, Document.of(transcript, unpacked(chunks)).session)


def unpacked(chunks: packing.Chunks) -> bytes:
    """Joining them would hold the text twice."""
    whole = io.BytesIO()
    whole.writelines(packing.unpack([chunk]) for chunk in chunks.values())
    return whole.getvalue()


def _state(transcript: Transcript, chunks: packing.Chunks) -> str:
    return fingerprint(repr(transcript), str(packing.checksum(chunks)), length=32)
