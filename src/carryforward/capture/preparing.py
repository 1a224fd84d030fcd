"""All that can be done to a transcript without the store: reading, extracting, compressing. Worker processes do it."""

from pathlib import Path

from msgspec import Struct

from carryforward.distill.rules.digests import pack_digest
from carryforward.distill.rules.extract import extract
from carryforward.distill.rules.extractor import parsed_weights
from carryforward.distill.rules.weights import Weights
from carryforward.entries.digest import Digest
from carryforward.recall.index import spool
from carryforward.records.session import Problem
from carryforward.store import packing
from carryforward.store.rows import Transcript
from carryforward.transcripts import reading
from carryforward.transcripts.reading import Document

_OPENINGS = 3


class Facts(Struct):
    """What ingest asks of a session, whoever read it."""

    id: str
    cwd: str
    remote: str
    heard: bool  # a person spoke, or none was expected to
    problems: list[Problem]
    headless: bool
    moves: list[tuple[int, str]]
    parents: list[str]
    openings: list[str]  # the ids of its first events
    private: bool

    @classmethod
    def of(cls, document: Document) -> "Facts":
        session = document.session
        headless = any(event.stand_in for event in session.events)
        return cls(
            id=session.id,
            cwd=session.cwd,
            remote=session.remote,
            heard=session.has_person or session.scripted or headless,
            problems=session.problems,
            headless=headless,
            moves=session.moves,
            parents=session.parents,
            openings=[event.id for event in session.events[:_OPENINGS] if event.time],
            private=document.private,
        )


class Prepared(Struct):
    """One session, as it is stored if the archive knows nothing of it yet."""

    facts: Facts
    transcript: Transcript
    chunks: packing.Chunks
    digest: bytes
    described: bytes  # for the index
    personal: bool
    actions: bytes  # the commands that it ran and the files that it changed

    def document(self) -> Document:
        """For when the archive does know something."""
        return Document.of(self.transcript, packing.unpack(self.chunks.values()))


def prepare(weights: str, path: Path) -> list[Prepared]:
    return [_prepared(document, parsed_weights(weights)) for document in reading.documents(path)]


def is_personal(digest: Digest) -> bool:
    """Whether it says something of the person, which other projects will want."""
    return any(one.is_personal for one in digest.statements)


def _prepared(document: Document, weights: Weights) -> Prepared:
    session, transcript = document.session, document.transcript(document.stem)
    digest = extract(session, transcript, weights)
    calls = [event.call for event in session.events if event.call]
    return Prepared(
        facts=Facts.of(document),
        transcript=transcript,
        chunks=packing.pack(document.data),
        digest=pack_digest(digest),
        described=spool.packed(session, transcript, digest.cards),
        personal=is_personal(digest),
        actions="\n".join(part for call in calls for part in (call.command * call.shell, *call.changed)).encode(
            "utf-8", "replace"
        ),
    )
