"""Puts a document in the archive: as a new transcript, as more of a known one, or as its next revision."""

from enum import Enum, auto
from pathlib import Path

from sqlalchemy import Connection

from carryforward.gate.scrubbing import Scrubber
from carryforward.pipeline.reading import Document, reopen
from carryforward.records.archive import Project, Transcript
from carryforward.records.session import Event
from carryforward.store import archive, tombstones
from carryforward.text import fingerprint

# SpecStory saves a session again when its title changes, on other lines. Only the file's name tells the copies apart.
_SAVED_UNDER_MANY_NAMES = ("specstory",)


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    UNCHANGED = auto()


def keep(connection: Connection, project: Project, document: Document) -> tuple[Transcript, Outcome]:
    """Forgotten words are taken out of the document first."""
    _scrub(document, Scrubber(tombstones.of(connection, project)))
    session, stem = document.session, _stem(document)
    kin = archive.own(connection, project, session.id)
    # A subagent's log has its parent's session id, but neither its first words nor its file.
    kin = [known for known in kin if known.name.startswith(stem) or known.source == document.source]
    transcript, outcome = _continued(connection, project, document, kin)
    if transcript is None:
        transcript = Transcript(
            name=_free_name(connection, project, stem),
            session_id=session.id,
            source=document.source,
            format=session.format,
            started=session.started,
        )
        archive.add(connection, project, transcript, document.text)
    for known in kin:
        if known.source == document.source:
            archive.set_live(connection, project, known, known is transcript)
    return transcript, outcome


def is_forgotten(connection: Connection, project: Project, document: Document) -> bool:
    return Scrubber(tombstones.of(connection, project)).bars(document.session.id)


def _scrub(document: Document, scrubber: Scrubber) -> None:
    if (clean := scrubber.scrub(document.text)) != document.text:
        old = document.session
        same = Transcript(name="", session_id=old.id, source=document.source, format=old.format, started=old.started)
        document.text, document.session = clean, reopen(same, clean)


def _continued(
    connection: Connection, project: Project, document: Document, kin: list[Transcript]
) -> tuple[Transcript | None, Outcome]:
    for known in sorted(kin, key=lambda known: not known.live):
        old = archive.text_of(connection, known)
        if old.startswith(document.text):
            revived = not known.live and known.source == document.source
            return known, Outcome.UPDATED if revived else Outcome.UNCHANGED
        if _grew(old, known, document):
            archive.write(connection, project, known, document.text, old)
            return known, Outcome.UPDATED
    return None, Outcome.UPDATED if any(known.source == document.source for known in kin) else Outcome.ADDED


def _grew(old: str, known: Transcript, document: Document) -> bool:
    """Whether every ref into the old text would open on the same words in the new."""
    if document.text.startswith(old):
        return True
    # A half-written last line is redacted differently once whole, and a JSON document is written anew as it grows.
    before = [_cited(event) for event in reopen(known, old).events]
    return bool(before) and before == [_cited(event) for event in document.session.events[: len(before)]]


def _cited(event: Event) -> tuple[int, str, str]:
    return event.line, event.words, event.call.command if event.call else ""


def _stem(document: Document) -> str:
    """Made from the file alone, so that refs are the same on every machine and in every order of ingest."""
    session = document.session
    opening = next((event.text for event in session.events if event.text), "")
    day = f"{session.started:%Y-%m-%d}" if session.started else "undated"
    file = [Path(document.source).name] if session.format in _SAVED_UNDER_MANY_NAMES else []
    return f"{day}-{fingerprint(session.id, opening[:200], *file, length=8)}"


def _free_name(connection: Connection, project: Project, stem: str) -> str:
    name, revision = stem, 1
    while archive.taken(connection, project, name):
        revision += 1
        name = f"{stem}-r{revision}"
    return name
