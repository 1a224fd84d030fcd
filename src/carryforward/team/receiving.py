"""What a team's server takes from its callers, and what it tells a laptop. Each workspace here is a caller's."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace as with_fields
from datetime import UTC

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.decoding import decode
from carryforward.distill.rules import digests
from carryforward.entries import gate
from carryforward.entries.entry import Entry, Ref, by_any_id
from carryforward.entries.steps import DERIVED_DOORS, Add
from carryforward.entries.writes import Settled, Write
from carryforward.errors import CarryError, UnavailableError
from carryforward.forget import forgetting
from carryforward.privacy.redaction.redact import redact
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import permissions
from carryforward.project.workspace import Workspace
from carryforward.store import archive, changes, jobs, journal
from carryforward.store.access import Access, ForbiddenError
from carryforward.store.records import Change, Journal
from carryforward.store.rows import Transcript
from carryforward.team import wire
from carryforward.team.messages import News, Position, Record, Refused, Upload
from carryforward.text import fingerprint, one_line
from carryforward.transcripts import archiving, reading
from carryforward.transcripts.archiving import Outcome
from carryforward.transcripts.reading import Document
from carryforward.transcripts.registry import readers

_TEAM_KINDS = [kind.__name__ for kind in permissions.OF_THE_TEAM]


class MismatchError(CarryError):
    """The caller should send the whole transcript."""


class Taken(Struct):
    added: list[str] = []  # refs
    updated: list[str] = []
    unchanged: list[str] = []
    problems: list[str] = []  # lines that could not be read, and sessions that were left out


def take_transcript(space: Workspace, upload: Upload, most_characters: int) -> Taken:
    """It is archived before this returns. A worker derives the entries."""
    if space.project.excluded:
        raise CarryError(f"Project {space.project.name} is excluded on the server.")
    if upload.private:
        _set_aside(space, upload.session or "")
        return Taken()
    text = _start(space, upload) + upload.text
    if len(text) > most_characters:
        raise CarryError(f"The transcript has grown past this server's limit of {most_characters:,} characters.")
    taken = Taken()
    for document in _documents(_access(space).person, upload, text):
        taken.problems += [f"line {one.line}: {one.cause}" for one in document.session.problems[:20]]
        if document.private:
            _set_aside(space, document.session.id)
            taken.problems.append("skipped: a private session")
            continue
        with space.database.writing() as connection:
            if archiving.is_forgotten(connection, space.project, document):
                taken.problems.append("skipped: this session was forgotten")
                continue
            transcript, outcome = archiving.keep(connection, space.project, document)
            is_amended = archive.amend(connection, space.project, transcript, shared=upload.shared, voice=upload.voice)
            if is_amended or outcome is not Outcome.UNCHANGED:
                digests.drop(connection, transcript)
                jobs.add(connection, space.project)
        getattr(taken, outcome.name.lower()).append(str(Ref(transcript.name)))
    return taken


def _set_aside(space: Workspace, session: str) -> None:
    """The turns that came before the person asked for privacy."""
    with space.database.writing() as connection:
        for known in archive.own(connection, space.project, session):
            if archive.amend(connection, space.project, known, live=False, shared=False):
                jobs.add(connection, space.project)


def take_records(space: Workspace, records: Sequence[Record]) -> list[Refused]:
    """In order, and each once however often it is sent. One that is refused does not hold up the rest."""
    refused: list[Refused] = []
    stones: dict[int, Tombstone] = {}
    with space.lock():
        with space.whole().database.reading() as connection:
            rows = journal.rows(connection, space.project)
        known = {wire.identity(wire.packed(kind, body)) for _, kind, body in rows if kind in wire.KINDS}
        fresh: dict[int, Change] = {}
        entries = by_any_id(space.entries())
        for number, record in enumerate(records):
            with _noting(refused, number):
                change = wire.unpacked(record)
                name = wire.identity(wire.packed(*Journal.row(change)))
                if name in known:
                    continue
                change = permissions.signed(_vetted(space, change, entries), _access(space))
                known.add(name)
                if isinstance(change, Tombstone):
                    stones[number] = change
                else:
                    fresh[number] = change
        if fresh and not _applied(space, list(fresh.values())):
            faulty = [number for number, change in fresh.items() if not _applied(space, [change])]
            refused += [Refused(number, "The project's entries cannot be derived with it.") for number in faulty]
    for number, stone in stones.items():  # with the lock released, as erasing takes another first
        with _noting(refused, number):
            forgetting.adopt(space.whole(), replace(stone, project=space.project.name))
    return refused


def news(space: Workspace, since: Position) -> News:
    with space.database.reading() as connection:
        now = Position(changes.latest(connection, space.project, changes.ENTRY), since.journal)
        busy = bool(jobs.latest(connection, space.project))
        rows = journal.since(connection, space.project, since.journal, [*_TEAM_KINDS, Tombstone.__name__])
    # Read after the position, so that they are never older than it says.
    entries = space.entries() if now.entries != since.entries else None
    seen = space.journal(Write, Settled) if entries is not None else Journal()
    return News(
        writes=[one.id for one in seen.of(Write)] + [one.id for one in seen.of(Settled)],
        position=replace(now, journal=max((row.seq for row in rows), default=since.journal)),
        entries=entries,
        records=[wire.packed(row.type, row.body) for row in rows],
        busy=busy,
    )


@contextmanager
def once(space: Workspace, key: str) -> Iterator[Workspace | None]:
    """None where a write with this key is stored already. Else a workspace whose writes carry the key."""
    caller = _access(space)
    receipt = fingerprint(caller.person, str(caller.agent), key, length=32)
    with space.lock():
        with space.database.reading() as connection:
            stored = journal.has_receipt(connection, space.project, receipt)
        yield None if stored else space.at(with_fields(caller, receipt=receipt))


@contextmanager
def _noting(refused: list[Refused], number: int) -> Iterator[None]:
    try:
        yield
    except UnavailableError:
        raise
    except CarryError as error:
        refused.append(Refused(number, str(error)))


def _applied(space: Workspace, fresh: list[Change]) -> bool:
    """Records that stop consolidation would stop it for the whole team and for good, so they are taken out again."""
    with once(space, secrets.token_hex()) as marked:
        assert marked
        marked.record(*fresh)
    try:
        space.refresh()
    except UnavailableError:
        raise
    except Exception:
        with space.database.writing() as connection:
            journal.take_back(connection, _access(marked).receipt)
        space.refresh()  # if this fails too they were not the cause, and the laptop must send them again
        return False
    return True


def _vetted(space: Workspace, change: Change, entries: Mapping[str, Entry]) -> Change:
    """An agent's token may only write, and whether that waits for review is not for it to say."""
    if not isinstance(change, Write):
        if _access(space).agent:
            raise ForbiddenError("This needs a person's token, and this one is an agent's.")
        return change
    if any(isinstance(step, Add) and step.target in entries for step in change.steps):
        raise CarryError("It adds an entry whose id is in use.")
    if not _access(space).agent:
        return change
    steps = tuple(replace(step, source=None) if isinstance(step, Add) else step for step in change.steps)
    door = "" if change.door in DERIVED_DOORS else change.door
    return replace(change, steps=steps, door=door, held=change.held or gate.why_held(steps, entries))


def _documents(person: str, upload: Upload, text: str) -> Iterator[Document]:
    """Teammates see a source, so it has the file's name and not the folders of the sender's machine."""
    name = one_line(upload.name).replace("\\", "/").rpartition("/")[2]
    source, text = f"{person}/{name}", redact(decode(text.encode()) if upload.format is None else text)
    if upload.format is None:
        yield from reading.documents_in(text.encode(), source, name)
        return
    if upload.format not in readers():
        raise CarryError(f"This server has no reader for the format {upload.format}.")
    if upload.started and not 1 < upload.started.year < 9999:
        raise CarryError("The session's start is not a date of our era.")
    started = upload.started.astimezone(UTC) if upload.started else None
    known = Transcript(name="", session_id=upload.session or "", source=source, format=upload.format, started=started)
    yield Document.of(known, text.encode()).screened()


def _start(space: Workspace, upload: Upload) -> str:
    if upload.after is None:
        return ""
    with space.database.reading() as connection:
        for text in _texts(connection, space, upload.session or ""):
            if fingerprint(start := text[: upload.after.characters], length=32) == upload.after.fingerprint:
                return start
    raise MismatchError("The server does not have that start of the session. Send all of it.")


def _texts(connection: Connection, space: Workspace, session: str) -> Iterator[str]:
    return (archive.text_of(connection, known) for known in archive.own(connection, space.project, session))


def _access(space: Workspace) -> Access:
    assert space.database.access
    return space.database.access
