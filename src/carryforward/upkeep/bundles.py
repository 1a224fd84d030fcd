"""A project's whole memory as a folder of plain files, and back."""

import json
import shutil
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from carryforward.capture import screening
from carryforward.capture.private_sessions import PrivateSessions
from carryforward.consolidating import rebuild
from carryforward.entries import paths
from carryforward.entries.imported import is_imported
from carryforward.errors import CarryError
from carryforward.forget import erasure
from carryforward.hook import disk
from carryforward.journal_types import change_types
from carryforward.privacy import tombstone_files, tombstones
from carryforward.privacy.redaction.redact import redact
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import identity, withheld
from carryforward.project.workspace import Workspace
from carryforward.recall.notes import curators
from carryforward.store import archive, journal, packing, projects
from carryforward.store.migrations.into_steps import Converter
from carryforward.store.records import Journal, MemoryFile
from carryforward.store.rows import Transcript
from carryforward.team.messages import Record
from carryforward.text import count
from carryforward.transcripts import archiving, cleaning
from carryforward.transcripts.reading import Document
from carryforward.tree.browsing import Tree

CONTENTS = "carry.json"
JOURNAL = "journal.jsonl"
ENTRIES = "entries.jsonl"
WEIGHTS = "curator.json"
TRANSCRIPTS = "transcripts"
_FORMAT = 2
T = TypeVar("T")


class Contents(Struct):
    format: int
    project: str
    transcripts: list[Transcript]
    tombstones: list[Tombstone]
    aliases: list[str] = []  # its folders and remotes
    private: list[str] | None = (
        None  # the ids of the sessions that are kept out; None from before there was such a list
    )


class Moved(Struct):
    sessions: int
    records: int  # of the journal
    entries: int

    def __str__(self) -> str:
        entries = count(self.entries, "entry", "entries")
        return f"{count(self.sessions, 'session')}, {entries} and {count(self.records, 'journal record')}"


def is_bundle(path: Path) -> bool:
    return (path / CONTENTS).is_file() or any(path.glob(f"*/{CONTENTS}"))


def export_all(space: Workspace, folder: Path) -> Moved:
    """Each project in a folder of its own."""
    _require_empty(folder)
    with space.database.reading() as connection:
        sizes = projects.sizes(connection)
        used = [one for one in projects.every(connection) if one.id in sizes or journal.rows(connection, one)]
    return _total([export(space.on(one), folder / space.on(one).tree.name) for one in used])


def restore(space: Workspace, folder: Path) -> Moved:
    """One project's export goes into this project. That of all goes into the projects of their own names."""
    if (folder / CONTENTS).is_file():
        return _restore(space, folder)
    moved = []
    for path in sorted(folder.glob(f"*/{CONTENTS}")):
        contents = _decoded(_read(path), Contents, str(path))
        project = identity.of_name(space.database, contents.project)
        with space.database.writing() as connection:
            free = [alias for alias in contents.aliases if not projects.known_as(connection, alias)]
            projects.give_aliases(connection, project, free)
        moved.append(_restore(space.on(project), path.parent))
    return _total(moved)


def export(space: Workspace, folder: Path) -> Moved:
    """The transcripts and the journal are what an import reads. The tree and the entries are there to be read."""
    _require_empty(folder)
    if withheld.requests(space):
        raise CarryError("A request to forget waits, and an export would hold its words. Run `carry review` first.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with space.lock():
        with space.database.reading() as connection:
            known = sorted(archive.every(connection, space.project), key=lambda one: one.id)
            aside = {one.session_id for one in known if disk.is_private(str(space.home), one.session_id)}
            aside -= {one.session_id for one in known if one.live}
            known = [one for one in known if one.session_id not in aside]
            for one in known:
                _write(folder / TRANSCRIPTS / f"{one.name}.txt", archive.text_of(connection, one))
            apart = (Tombstone.__name__, MemoryFile.__name__)
            rows = [row for row in sorted(journal.rows(connection, space.project)) if row[1] not in apart]
            stones, aliases = tombstones.of(connection, space.project), projects.aliases_of(connection, space.project)
        tree = Tree(space, with_handover=False)  # which stays on this machine, as the agents' memories do
        tree.entries = [entry for entry in tree.entries if not is_imported(entry)]
        for item in tree.files_under(""):
            _write(folder / item.path, tree.read_file(item.path))
    _write(folder / JOURNAL, "".join(f'{{"type":"{kind}","body":{body}}}\n' for _, kind, body in rows))
    _write(folder / ENTRIES, "".join(msgspec.json.encode(entry).decode() + "\n" for entry in tree.entries))
    if (weights := curators.weights_file(space)).exists():
        shutil.copyfile(weights, folder / WEIGHTS)
    private = PrivateSessions(space.home).names
    contents = msgspec.json.encode(Contents(_FORMAT, space.project.name, known, stones, aliases, private))
    _write(folder / CONTENTS, msgspec.json.format(contents).decode() + "\n")  # last: without it, this is no export
    return Moved(len(known), len(rows), len(tree.entries))


def _restore(space: Workspace, folder: Path) -> Moved:
    """Adds to the project what it does not have yet: all of it, or on any fault none."""
    contents = _decoded(_read(folder / CONTENTS), Contents, str(folder / CONTENTS))
    if contents.format > _FORMAT:
        raise CarryError(f"{folder} was written by a newer carryforward. Upgrade to read it.")
    before = {entry.id for entry in space.entries()}
    with space.lock(), space.database.writing() as connection:
        known = tombstones.of(connection, space.project)
        sessions = sum(_add_transcript(connection, space, folder, one, known) for one in contents.transcripts)
        added = _add_records(connection, space, folder / JOURNAL, known, contents.format)
        if contents.private is None:
            projects.set_screened(connection, space.project, False)
    for name in contents.private or ():
        PrivateSessions(space.home).add(name)
    for stone in contents.tombstones:
        if stone.id.isalnum() and stone.id not in {one.id for one in known}:
            tombstone_files.save(space.home, msgspec.structs.replace(stone, project=space.project.name))
    erasure.catch_up(space)
    screening.catch_up(space)
    if (folder / WEIGHTS).is_file() and not (weights := curators.weights_file(space)).exists():
        _write(weights, _read(folder / WEIGHTS))
    return Moved(sessions, added, sum(entry.id not in before for entry in rebuild(space)))


def _add_transcript(
    connection: Connection, space: Workspace, folder: Path, one: Transcript, stones: list[Tombstone]
) -> bool:
    if not paths.is_name(one.name):
        raise CarryError(f"{folder / CONTENTS}: {one.name!r} is not the name of a transcript.")
    document = Document.of(one, redact(_read(folder / TRANSCRIPTS / f"{one.name}.txt")).encode()).screened()
    if cleaning.is_barred(document, stones):
        return False
    cleaning.clean(document, stones)
    one.source, text = Scrubber(stones).scrub(one.source), document.data.decode()
    if not (same := archive.named(connection, space.project, one.name)):
        archive.add(
            connection, space.project, one, packing.pack(document.data)
        )  # under its own name, which the refs hold
        return True
    if archive.text_of(connection, same).startswith(text):
        return False
    return archiving.keep(connection, space.project, document)[1] is not archiving.Outcome.UNCHANGED


def _add_records(connection: Connection, space: Workspace, path: Path, stones: list[Tombstone], form: int) -> int:
    kinds, converter = change_types(), Converter()
    rows = journal.rows(connection, space.project)
    held = {Journal.row(msgspec.json.decode(body, type=kinds[kind])) for _, kind, body in rows if kind in kinds}
    added = 0
    for number, line in enumerate(_read(path).split("\n"), 1):
        if not line.strip():
            continue
        record = _decoded(line, Record, f"{path}:{number}")
        if form == 1:
            try:
                record = Record(*converter.converted(record.type, record.body))
            except (KeyError, TypeError, ValueError, AttributeError):
                raise CarryError(f"{path}:{number}: this {record.type} is malformed. Nothing was imported.") from None
        if record.type not in kinds:
            raise CarryError(f"{path}:{number}: this version knows no {record.type}. Upgrade to read it.")
        time, data = _decoded(json.dumps(record.body), kinds[record.type], f"{path}:{number}").time, record.body
        for stone in stones:
            data = Scrubber([stone], local=time <= stone.time).scrub_data(data)
        change = _decoded(json.dumps(data), kinds[record.type], f"{path}:{number}")
        if Journal.row(change) not in held:
            journal.append(connection, space.project, change)
            added += 1
    return added


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CarryError(f"{folder} is not an empty folder. Name a new one.")


def _total(parts: list[Moved]) -> Moved:
    return Moved(*(sum(getattr(part, name) for part in parts) for name in Moved.__struct_fields__))


def _decoded(text: str, kind: type[T], place: str) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise CarryError(f"{place}: {error}. Nothing was imported.") from None


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise CarryError(f"{path} is not UTF-8. Nothing was imported.") from None


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
