"""The cache of each transcript's extraction."""

from sqlalchemy import Connection, delete, insert, select

from carryforward.records.archive import Project, Transcript
from carryforward.records.digest import Digest
from carryforward.store import packing, seats
from carryforward.store.schema import digests, transcripts

_ADD = insert(digests)


def put(connection: Connection, transcript: Transcript, version: str, digest: Digest) -> None:
    drop(connection, transcript)
    add(connection, transcript, version, packing.pack_digest(digest))


def add(connection: Connection, transcript: Transcript, version: str, packed: bytes) -> None:
    """For a transcript that has none."""
    connection.execute(_ADD, {"transcript": transcript.id, "version": version, "data": packed})


def drop(connection: Connection, transcript: Transcript) -> None:
    connection.execute(delete(digests).where(digests.c.transcript == transcript.id))


def current(connection: Connection, project: Project, version: str) -> dict[int, Digest]:
    """Those of live transcripts that this version of the extractor made, by transcript id."""
    query = select(digests.c.transcript, digests.c.data).join(transcripts).where(seats.visible_transcripts(connection))
    query = query.where(transcripts.c.project == project.id, transcripts.c.live, digests.c.version == version)
    return {row.transcript: packing.unpack_digest(row.data) for row in connection.execute(query)}


def clear(connection: Connection, project: Project) -> None:
    owned = select(transcripts.c.id).where(transcripts.c.project == project.id)
    connection.execute(delete(digests).where(digests.c.transcript.in_(owned)))
