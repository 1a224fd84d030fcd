"""Puts a document in the archive: as a new transcript, as more of a known one, or as its next revision."""

from enum import Enum, auto

from sqlalchemy import Connection

from carryforward.privacy import tombstones
from carryforward.privacy.scrubbing import Scrubber
from carryforward.records.session import Event
from carryforward.store import archive, packing
from carryforward.store.rows import Project, Transcript, Voice
from carryforward.transcripts import cleaning
from carryforward.transcripts.packed import plain_name
from carryforward.transcripts.reading import Document, reopen


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    UNCHANGED = auto()


def keep(connection: Connection, project: Project, document: Document) -> tuple[Transcript, Outcome]:
    """Forgotten words are taken out of the document first."""
    if stones := tombstones.of(connection, project):
        cleaning.clean(document, stones)
    stem, document.source = document.stem, Scrubber(stones).scrub(document.source)
    kin = archive.own(connection, project, document.session.id)
    kin = [known for known in kin if _is_kin(known.name, known.source, document.transcript(stem))]
    # Who commits a file later does not change who wrote it. Only the person's word does.
    if kin and document.voice is not Voice.MINE:
        document.give_voice(kin[-1].voice)
    transcript, outcome = _continued(connection, project, document, kin)
    if transcript is None:
        transcript = document.transcript(_free_name(connection, project, stem))
        archive.add(connection, project, transcript, packing.pack(document.data))
    for known in kin:
        if _same_file(known.source, document.source):
            archive.amend(connection, project, known, live=known is transcript)
        if archive.amend(connection, project, known, voice=document.voice) and known is transcript:
            outcome = Outcome.UPDATED
    return transcript, outcome


def is_forgotten(connection: Connection, project: Project, document: Document) -> bool:
    return cleaning.is_barred(document, tombstones.of(connection, project))


def _is_kin(name: str, source: str, new: Transcript) -> bool:
    """A subagent's log has its parent's session id, but neither its first words nor its file."""
    return name.startswith(new.name) or _same_file(source, new.source)


def _same_file(one: str, other: str) -> bool:
    return plain_name(one) == plain_name(other)


def _continued(
    connection: Connection, project: Project, document: Document, kin: list[Transcript]
) -> tuple[Transcript | None, Outcome]:
    for known in sorted(kin, key=lambda known: not known.live):
        old = archive.chunks_of(connection, known).values()
        growth = packing.growth(old, document.data)
        if growth is not None and growth <= 0:
            revived = not known.live and _same_file(known.source, document.source)
            return known, Outcome.UPDATED if revived else Outcome.UNCHANGED
        if growth or _keeps_refs(packing.unpack(old), known, document):
            archive.write(connection, project, known, document.data)
            return known, Outcome.UPDATED
    rewritten = any(_same_file(known.source, document.source) for known in kin)
    return None, Outcome.UPDATED if rewritten else Outcome.ADDED


def _keeps_refs(old: bytes, known: Transcript, document: Document) -> bool:
    """Whether every ref into the old text would open on the same words in the new."""
    # A half-written last line is redacted differently once whole, and a JSON document is written anew as it grows.
    before = [_cited(event) for event in reopen(known, old).events]
    return bool(before) and before == [_cited(event) for event in document.session.events[: len(before)]]


def _cited(event: Event) -> tuple[int, str, str]:
    return event.line, event.words, event.call.command if event.call else ""


def _free_name(connection: Connection, project: Project, stem: str) -> str:
    name, revision = stem, 1
    while archive.taken(connection, project, name):
        revision += 1
        name = f"{stem}-r{revision}"
    return name
