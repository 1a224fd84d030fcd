"""The cache of each transcript's extraction."""

from sys import intern

import msgspec
from cramjam import zstd
from sqlalchemy import Connection, delete, insert, select

from carryforward.entries.digest import Digest
from carryforward.store import access, packing
from carryforward.store.rows import Project, Transcript
from carryforward.store.schema import digests, transcripts

_ADD = insert(digests)


def put(connection: Connection, transcript: Transcript, version: str, digest: Digest) -> None:
    drop(connection, transcript)
    add(connection, transcript, version, pack_digest(digest))


def add(connection: Connection, transcript: Transcript, version: str, packed: bytes) -> None:
    """For a transcript that has none."""
    connection.execute(_ADD, {"transcript": transcript.id, "version": version, "data": packed})


def drop(connection: Connection, transcript: Transcript) -> None:
    connection.execute(delete(digests).where(digests.c.transcript == transcript.id))


def has(connection: Connection, transcript: Transcript) -> bool:
    return connection.scalar(select(digests.c.version).where(digests.c.transcript == transcript.id)) is not None


def of(connection: Connection, transcript: Transcript, version: str) -> Digest | None:
    query = select(digests.c.data).where(digests.c.transcript == transcript.id, digests.c.version == version)
    return unpack_digest(data) if (data := connection.scalar(query)) else None


def current(connection: Connection, project: Project, version: str) -> dict[int, Digest]:
    """Those of live transcripts that this version of the extractor made, by transcript id."""
    query = select(digests.c.transcript, digests.c.data).join(transcripts).where(access.visible_transcripts(connection))
    query = query.where(transcripts.c.project == project.id, transcripts.c.live, digests.c.version == version)
    return {row.transcript: unpack_digest(row.data) for row in connection.execute(query)}


def clear(connection: Connection, project: Project) -> None:
    owned = select(transcripts.c.id).where(transcripts.c.project == project.id)
    connection.execute(delete(digests).where(digests.c.transcript.in_(owned)))


_DIGEST = msgspec.json.Decoder(Digest)


def pack_digest(digest: Digest) -> bytes:
    return bytes(zstd.compress(msgspec.json.encode(digest), packing.LEVEL))


def unpack_digest(data: bytes) -> Digest:
    """A project's digests are all held at once, so the words that they repeat are shared."""
    digest = _DIGEST.decode(bytes(zstd.decompress(data)))
    for turn in digest.turns:
        turn.terms, turn.changed = _shared(turn.terms), _shared(turn.changed)
    for one in digest.statements:
        one.terms, one.files = _shared(one.terms), _shared(one.files)
        one.session, one.salience_reasons = intern(one.session), _shared(one.salience_reasons)
    return digest


def _shared(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(intern, words))
