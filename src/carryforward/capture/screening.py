"""Brings what an earlier release stored up to today's checks: secrets, private text, whose words, which project."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from carryforward.capture.facts import Facts
from carryforward.capture.filing import Filing, divided
from carryforward.capture.private_sessions import PrivateSessions
from carryforward.consolidating import consolidate
from carryforward.distill.model import answered
from carryforward.distill.model.answered import Reading
from carryforward.distill.rules import digests
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.writes import Settled, Undone, Write
from carryforward.forget import bystanders
from carryforward.privacy.redaction.redact import redact
from carryforward.project import identity, recording
from carryforward.project.workspace import Workspace
from carryforward.store import archive, derived, journal, projects
from carryforward.store.records import Journal
from carryforward.store.rows import Project, Transcript, Voice
from carryforward.team.fetched import Fetched
from carryforward.transcripts import archiving
from carryforward.transcripts.reading import Document
from carryforward.transcripts.registry import readers
from carryforward.tree import mirroring

_DECISIONS = {kind.__name__: kind for kind in (Write, Settled, Undone)}


def catch_up(space: Workspace) -> None:
    """A project counts as screened only at the very end, so one that was interrupted is done again."""
    space = space.whole().alone()
    with space.database.lock("screening"):
        with space.database.reading() as connection:
            due = [space.on(project) for project in projects.to_screen(connection)]
        if not due:
            return
        for one in due:
            _screen(one)
        with space.database.reading() as connection:
            sizes = projects.sizes(connection)
            stale = [project for project in projects.every(connection) if project.id in sizes]
        for project in stale:
            consolidate(space.on(project))
        space.database.wipe_free_space()
        with space.database.writing() as connection:
            for one in due:
                projects.set_screened(connection, one.project, True)


def _screen(space: Workspace) -> None:
    filing = Filing(replace(space, named=False))
    with space.lock():
        if not space.database.access:
            mirroring.absorb(space)
        with space.database.reading() as connection:
            known = archive.every(connection, space.project)
        for transcript in known:
            _screen_transcript(space, transcript, filing)
        with space.database.writing() as connection:
            _screen_journal(connection, space.project)
        shutil.rmtree(space.cache, ignore_errors=True)
        mirroring.clear(space)


def _screen_transcript(space: Workspace, transcript: Transcript, filing: Filing) -> None:
    with space.database.reading() as connection:
        text = archive.text_of(connection, transcript)
    clean, parts = redact(text), dict[Project, Document]()
    voice, live, retold = transcript.voice, transcript.live, ""
    if transcript.format in readers():
        document = Document.of(transcript, clean.encode()).screened()
        facts, path = Facts.of(document), Path(transcript.source)
        if document.data != clean.encode():
            retold = "\n".join(event.words for event in document.session.events)
        # It is set aside, and not erased: only the person erases.
        private = PrivateSessions(space.home)
        if facts.private or private.are_parents_of(facts):
            private.add(facts.id)
            live = False
        if not space.database.access:  # a server has neither the files nor the repositories
            voice = voice or filing.voice(path, facts)
            if live and voice is not Voice.OTHERS and _began_here(space, facts):
                moves = filing.moves(path, facts, space.project)
                parts = dict(divided(document, space.project, moves)) if moves else {}
        clean = parts.pop(space.project, document).data.decode()
    with space.database.writing() as connection:
        for project, part in parts.items():
            if not project.excluded and not archiving.is_forgotten(connection, project, part):
                moved, _ = archiving.keep(connection, project, part)
                statements = Extractor(space.home).digest(moved, part.session).statements
                _copy_decisions(connection, space.project, project, {one.id for one in statements})
        if retold:
            _drop_retellings(connection, space.project, transcript.name, retold)
        if clean != text:
            archive.write(connection, space.project, transcript, clean.encode())
            derived.put(connection, space.project, Fetched, [])  # a team's entries may quote it, and are fetched again
            fates = bystanders.fates(Extractor(space.home), transcript, text, clean)
            bystanders.follow(connection, space.project, {old: new for old, new in fates.items() if new and new != old})
        archive.amend(connection, space.project, transcript, voice=voice, live=live)
        digests.drop(connection, transcript)


def _copy_decisions(connection: Connection, source: Project, target: Project, ids: set[str]) -> None:
    """What was decided about a statement goes where the statement goes, and so does its undoing."""
    for _, kind, body in sorted(journal.rows(connection, source)):
        if kind in _DECISIONS and any(f'"{name}"' in body for name in ids):
            change = msgspec.json.decode(body, type=_DECISIONS[kind])
            journal.append(connection, target, change)
            ids.add(json.loads(body)["id"])


def _drop_retellings(connection: Connection, project: Project, session: str, left: str) -> None:
    """What a model made of words that are private now. `left` is all that the session still says."""
    for seq, kind, body in journal.rows(connection, project):
        if kind == Reading.__name__ and session in body:
            reading = msgspec.json.decode(body, type=Reading)
            quotes = ((step.target, answered.quote_of(step)) for step in reading.steps)
            lost = {
                name for name, one in quotes if one and one.session == session and redact(one.span.quote) not in left
            }
            theses = {name: thesis for name, thesis in reading.theses.items() if name != session}
            rest = msgspec.structs.replace(answered.without(reading, lost), theses=theses)
            journal.rewrite(connection, seq, Journal.row(rest)[1])


def _began_here(space: Workspace, facts: Facts) -> bool:
    """Otherwise the person filed it here by name."""
    return bool(facts.moves) and Path(facts.cwd) in identity.folders(space.database, space.project)


def _screen_journal(connection: Connection, project: Project) -> None:
    for seq, _, body in journal.rows(connection, project):
        if (clean := recording.redacted(record := json.loads(body))) != record:
            journal.rewrite(connection, seq, json.dumps(clean, ensure_ascii=False))
