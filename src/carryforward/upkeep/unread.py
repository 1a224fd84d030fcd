"""The parts of the agents' history that the archive does not have."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from carryforward.agents import history_of, opencode
from carryforward.agents.places import Folders
from carryforward.agents.unread import unread_in
from carryforward.capture.known_files import KnownFiles, stamp_of
from carryforward.distill.rules.extractor import Extractor
from carryforward.errors import UnreadableError
from carryforward.hook import disk
from carryforward.hook.jobs import TURNS, Queue
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.records.session import Problem
from carryforward.store import archive, projects, sources
from carryforward.transcripts import archiving, opencode_db, packed, reading

_AN_ANSWER = re.compile(
    rb'"(?:role|type|author|sender|speaker)"\s*:\s*"(?:assistant|agent|model|gemini|ai)(?:[._]?message)?"', re.I
)


def passed_over(space: Workspace) -> list[Problem]:
    """What `ingest` does not find by itself, less the files that it has read since by name."""
    if space.project.excluded:
        return []
    with space.database.reading() as connection:
        read = {path for (path, _), (_, whole) in sources.read_before(connection, None).items() if whole}
    read -= {reading.source_of(path.resolve()) for path in opencode.databases()}  # reading a part is not reading all
    found = unread_in(identity.folders(space.database, space.project))
    named = ((reading.source_of(Path(problem.source).resolve()), problem.cause) for problem in found)
    return [Problem(cause, source=source) for source, cause in named if source not in read]


def not_ingested(space: Workspace) -> Iterator[str]:
    """The files with a session that `ingest` would add, or that it has never tried and would fail on."""
    if space.project.excluded:
        return
    folders = identity.folders(space.database, space.project)
    known = KnownFiles(replace(space, named=False), Extractor(space.home).version)
    jobs = map(disk.load, [*Queue(str(space.home)).files(), *disk.listed(disk.live(str(space.home), TURNS))])
    under_way = {job["session"] for job in jobs if job}
    with space.database.reading() as connection:
        archived = [one for project in projects.every(connection) for one in archive.every(connection, project)]
    ids, names = {one.session_id for one in archived}, {one.name for one in archived}

    def is_missing(document: reading.Document) -> bool:
        session = document.session
        if not session.has_person or session.id in under_way or disk.is_private(str(space.home), session.id):
            return False
        with space.database.reading() as connection:
            return document.stem not in names and not archiving.is_forgotten(connection, space.project, document)

    for path in map(Path.resolve, history_of(folders)):
        source = reading.source_of(path)
        if opencode_db.is_database(path):
            # Hooks take its sessions in one at a time, so the file being known says nothing.
            if known.settled(source, stamp := stamp_of(path).text) or known.trouble(source, stamp):
                continue
            documents = _sessions_but(path, Folders(folders), ids)
        elif known.knows(source) or known.knows(packed.plain_name(source)) or not stamp_of(path).size:
            continue
        else:
            documents = reading.documents(path)
        try:
            if any(map(is_missing, documents)):
                yield source
        except (UnreadableError, OSError):
            yield source


def hides_turns(path: Path) -> bool:
    """Whether a reader made nothing of a session in which the agent seems to have answered."""
    try:
        return any(not one.session.events and _AN_ANSWER.search(one.data) for one in reading.documents(path))
    except (UnreadableError, OSError):
        return True


def _sessions_but(database: Path, project: Folders, ids: set[str]) -> Iterator[reading.Document]:
    for name, folder in opencode_db.folders(database):
        if name not in ids and folder in project:
            for _, text in opencode_db.split(database, only=name):
                yield from reading.documents_in(text.encode(), reading.source_of(database), name)
