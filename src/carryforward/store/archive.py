"""Transcripts, whole and compressed, in chunks of whole lines."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, delete, insert, select, update

from carryforward.store import access, changes, packing
from carryforward.store.rows import Project, Transcript, Voice
from carryforward.store.schema import chunks, transcripts

# Each new file needs these, and building a statement takes longer than running it.
_ADD = insert(transcripts).returning(transcripts.c.id)
_ADD_CHUNKS = insert(chunks)
_NAMED = select(transcripts.c.id).where(
    transcripts.c.project == bindparam("project"), transcripts.c.name == bindparam("name")
)


def every(connection: Connection, project: Project, *, session_id: str | None = None) -> list[Transcript]:
    query = _visible(connection, project).order_by(transcripts.c.name)
    if session_id is not None:
        query = query.where(transcripts.c.session_id == session_id)
    return [_transcript(row) for row in connection.execute(query)]


def named(connection: Connection, project: Project, name: str) -> Transcript | None:
    row = connection.execute(_visible(connection, project).where(transcripts.c.name == name)).first()
    return _transcript(row) if row else None


def own(connection: Connection, project: Project, session_id: str) -> list[Transcript]:
    """Those of a session that the writer may continue: never a teammate's, and a person's never by their agent."""
    found, caller = every(connection, project, session_id=session_id), access.personal(connection)
    return [one for one in found if not caller or (one.owner, one.by_agent) == (caller.person, caller.agent)]


def taken(connection: Connection, project: Project, name: str) -> bool:
    """By anybody's transcript."""
    return connection.scalar(_NAMED, {"project": project.id, "name": name}) is not None


def text_of(connection: Connection, transcript: Transcript) -> str:
    return packing.unpack(chunks_of(connection, transcript).values()).decode()


def chunks_of(connection: Connection, transcript: Transcript) -> packing.Chunks:
    query = select(chunks).where(chunks.c.transcript == transcript.id).order_by(chunks.c.first_line)
    return {row.first_line: row.data for row in connection.execute(query)}


def last_chunk(connection: Connection, transcript: Transcript) -> packing.Chunks:
    query = select(chunks).where(chunks.c.transcript == transcript.id).order_by(chunks.c.first_line.desc()).limit(1)
    return {row.first_line: row.data for row in connection.execute(query)}


def has_all(connection: Connection, transcript: Transcript, data: bytes) -> bool:
    """For a text with which it is known to begin: whether it has no more than that."""
    ((line, last),) = last_chunk(connection, transcript).items()
    return line - 1 + packing.unpack([last]).count(b"\n") == data.count(b"\n")


def add(connection: Connection, project: Project, transcript: Transcript, packed: packing.Chunks) -> None:
    """Archives a new transcript and gives it its id."""
    if caller := access.personal(connection):
        transcript.owner, transcript.by_agent = caller.person, caller.agent
    row = {
        "project": project.id,
        "name": transcript.name,
        "session_id": transcript.session_id,
        "source": transcript.source,
        "format": transcript.format,
        "started": transcript.started.isoformat() if transcript.started else None,
        "live": transcript.live,
        "voice": transcript.voice.value,
        "owner": transcript.owner,
        "by_agent": transcript.by_agent,
        "shared": transcript.shared,
    }
    transcript.id = connection.execute(_ADD, row).scalar_one()
    _add_chunks(connection, project, transcript, packed)


def write(connection: Connection, project: Project, transcript: Transcript, data: bytes) -> None:
    """Replaces a transcript's text. The chunks with which it still begins are left as they are."""
    line, fresh = packing.repack(chunks_of(connection, transcript), data)
    connection.execute(delete(chunks).where(chunks.c.transcript == transcript.id, chunks.c.first_line >= line))
    _add_chunks(connection, project, transcript, fresh)


def _add_chunks(connection: Connection, project: Project, transcript: Transcript, packed: packing.Chunks) -> None:
    for line, data in packed.items():
        connection.execute(_ADD_CHUNKS, {"transcript": transcript.id, "first_line": line, "data": data})
    changes.log(connection, project, changes.TRANSCRIPT, [transcript.name])


def overwrite(connection: Connection, project: Project, transcript: Transcript, packed: packing.Chunks) -> None:
    """Replaces all of its chunks. Only for forgetting."""
    connection.execute(delete(chunks).where(chunks.c.transcript == transcript.id))
    _add_chunks(connection, project, transcript, packed)


def amend(connection: Connection, project: Project, transcript: Transcript, **fields: bool | str) -> bool:
    """Sets some of its fields. Whether that changed any."""
    if changed := {name: value for name, value in fields.items() if getattr(transcript, name) != value}:
        for name, value in changed.items():
            setattr(transcript, name, value)
        connection.execute(update(transcripts).where(transcripts.c.id == transcript.id).values(changed))
        changes.log(connection, project, changes.TRANSCRIPT, [transcript.name])
    return bool(changed)


def remove(connection: Connection, project: Project, transcript: Transcript) -> None:
    """With its chunks and its digest. Only for forgetting."""
    connection.execute(delete(transcripts).where(transcripts.c.id == transcript.id))
    changes.log(connection, project, changes.TRANSCRIPT, [transcript.name])


def _visible(connection: Connection, project: Project) -> Select[Any]:
    return select(transcripts).where(transcripts.c.project == project.id, access.visible_transcripts(connection))


def _transcript(row: Row[Any]) -> Transcript:
    return Transcript(
        id=row.id,
        name=row.name,
        session_id=row.session_id,
        source=row.source,
        format=row.format,
        started=datetime.fromisoformat(row.started) if row.started else None,
        live=row.live,
        voice=Voice(row.voice),
        owner=row.owner,
        by_agent=row.by_agent,
        shared=row.shared,
    )


def owners(connection: Connection, project: Project) -> list[tuple[str, str]]:
    """Each transcript's name, and on a team's server whose it is."""
    query = select(transcripts.c.name, transcripts.c.owner).where(transcripts.c.project == project.id)
    return [(row.name, row.owner or "") for row in connection.execute(query)]
