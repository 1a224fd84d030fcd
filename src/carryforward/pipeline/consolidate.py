"""Derives a project's entries from its archive and its journal."""

from carryforward import repository
from carryforward.distill.points import points_of
from carryforward.distill.triggers import add_triggers
from carryforward.gate import writes
from carryforward.gate.redaction import redact
from carryforward.lifecycle.settle import settle
from carryforward.pipeline import identity
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.publish import publish
from carryforward.pipeline.workspace import Workspace
from carryforward.records.entry import Entry
from carryforward.records.journal import InstructionFiles
from carryforward.records.kinds import Authority
from carryforward.store import digests


def consolidate(space: Workspace) -> list[Entry]:
    extractor = Extractor(space.home)
    with space.lock():
        _observe_instruction_files(space)
        history, journal = extractor.history(space), space.journal()
        points = points_of(history, journal, extractor.weights)
        entries = settle(points, history, journal, space.now())
        add_triggers(entries, points, history, journal)
        with space.database.writing() as connection:
            writes.commit(connection, space.project, entries)
        publish(space, history)
    return entries


def rebuild(space: Workspace) -> list[Entry]:
    """Reads every archived transcript again. The old entries serve until the new ones are ready."""
    with space.database.writing() as connection:
        digests.clear(connection, space.project)
    return consolidate(space)


def _observe_instruction_files(space: Workspace) -> None:
    if folder := identity.checkout(space.database, space.project):
        files = {name: redact(text) for name, text in repository.instruction_files(folder).items()}
        known = space.journal(InstructionFiles).latest(InstructionFiles)
        if files != (known.files if known else {}):
            space.record(InstructionFiles(time=space.now(), author=Authority.HEARSAY, files=files))
