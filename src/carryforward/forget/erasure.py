"""Carries out tombstones: on the archive, the journal, all that is derived from them, and the database's own file.

A tombstone goes into the journal last. So one that was interrupted, or that a restored backup has not seen, is still
due, and is carried out when the store is next opened.
"""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward import config
from carryforward.distill.model import answered
from carryforward.distill.model.answered import Ranking, Reading
from carryforward.distill.rules import digests
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.entry import Entry, Ref, by_any_id, without_lines
from carryforward.entries.steps import Amend, Step
from carryforward.entries.writes import Write
from carryforward.errors import CarryError
from carryforward.forget import bystanders
from carryforward.forget.trials import Trials
from carryforward.hook import disk
from carryforward.privacy import tombstone_files, tombstones
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import entry_rows, recording
from carryforward.project.workspace import Workspace
from carryforward.store import access, archive, database, derived, jobs, journal, projects, sources
from carryforward.store.files import file_lock, write_whole
from carryforward.store.records import Change, Journal
from carryforward.store.rows import Project
from carryforward.text import MARK
from carryforward.tree import mirroring

# In the home, these are dealt with in other ways, or hold nothing that was said.
_NOT_SWEPT = ("cache", "projects", "locks", tombstone_files.FOLDER, config.FILE, disk.CONNECTIONS)


def catch_up(space: Workspace, planned: tuple[Tombstone, Trials] | None = None) -> None:
    """`planned` is a tombstone that has just been tried out, so that little has to be read again."""
    # A laptop must not fetch the team's entries halfway: they still hold the words.
    space = space.whole().alone()
    if space.database.shared:
        follow(space.home, space.database.at(None), space.at(None).on)
    if not _due(space):
        return
    with space.database.lock("erasure"):
        for stone, reached in _due(space):
            if planned and planned[0].id == stone.id:
                _carry_out(space, *planned, reached)
            else:
                _carry_out(space, stone, Trials(Extractor(space.home)), reached)


def follow(home: Path, store: database.Database, opened: Callable[[Project], Workspace]) -> None:
    """Another machine has erased the rows. The files here are left for us to do."""
    with file_lock(home, "following"):
        with store.reading() as connection:
            news = [(stone, reach(connection, stone)) for stone in tombstones.unsaved(connection, home)]
        for stone, reached in news:
            _erase_files(home, list(map(opened, reached)), stone)
            tombstone_files.save(home, stone)


def reach(connection: Connection, stone: Tombstone) -> list[Project]:
    return [project for project in projects.every(connection) if stone.project in ("", project.name)]


def scrubbed_records(connection: Connection, project: Project, stone: Tombstone) -> Iterator[tuple[int, str, str]]:
    """Each journal record that holds the words, of whatever type, with its new body."""
    lasting, whole = Scrubber([stone]), Scrubber([stone], local=True)
    for seq, kind, body in journal.rows(connection, project):
        if kind == Tombstone.__name__ or not whole.finds(body):
            continue
        scrubber = whole if datetime.fromisoformat(json.loads(body)["time"]) <= stone.time else lasting
        if scrubber.finds(body):
            record = scrubber.scrub_data(json.loads(body))
            for step in record.get("steps", ()):
                # A file is named after some of its words, which no trace of the whole phrase would find.
                if step.get("step") == "add" and MARK in step["text"]:
                    step.pop("file", None)
            yield seq, kind, json.dumps(record, ensure_ascii=False)


def _due(space: Workspace) -> list[tuple[Tombstone, list[Project]]]:
    with space.database.reading() as connection:
        due = [(stone, reach(connection, stone)) for stone in tombstones.due(connection, space.home)]
    return [(stone, reached) for stone, reached in due if reached]


def _carry_out(space: Workspace, stone: Tombstone, trials: Trials, reached: list[Project]) -> None:
    spaces = [space.on(project) for project in reached]
    guarded = {one.project.id: _guarded(one) for one in spaces}
    with ExitStack() as locks:
        for one in sorted(spaces, key=lambda one: one.project.id):
            locks.enter_context(one.lock())
            mirroring.absorb(one)
        with space.database.writing() as connection:
            in_use = projects.sizes(connection)
            for project in reached:
                _erase_rows(connection, project, stone, trials)
        _erase_files(space.home, spaces, stone)
    for one in spaces:
        if one.project.id in in_use:
            one.refresh(everywhere=bool(stone.sessions))
            _erase_guards(one, guarded[one.project.id])
    space.database.wipe_free_space()
    with space.database.writing() as connection:
        journal.append(connection, reached[0], stone)


def _guarded(space: Workspace) -> list[Entry]:
    """A teammate's entries are gone only until they are fetched again."""
    with space.database.reading() as connection:
        found = [entry for entry in entry_rows.every(connection, space.project) if "guard" in entry.by_hand]
    me = member.person if (member := space.member()) else ""
    return [entry for entry in found if entry.provenance[0].by in ("", me)]


def _erase_guards(space: Workspace, before: list[Entry]) -> None:
    """A guard's patterns repeat the words of its entry."""
    left = by_any_id(space.entries()) if before else {}
    if gone := {name for entry in before if left.keys().isdisjoint(entry.ids) for name in entry.ids}:
        with space.database.writing() as connection:
            _erase_steps(connection, space.project, lambda step: isinstance(step, Amend) and step.target in gone)


def _erase_rows(connection: Connection, project: Project, stone: Tombstone, trials: Trials) -> None:
    removed, touched = [], set()
    renamed: dict[str, str] = {}
    lasting = Scrubber([stone])
    for transcript in archive.every(connection, project):
        if trial := trials.of(connection, transcript, stone):
            if trial.chunks is None:
                archive.remove(connection, project, transcript)
                removed += [transcript.name, transcript.session_id]
                continue
            archive.overwrite(connection, project, transcript, trial.chunks)
            digests.drop(connection, transcript)
            if trial.digest:
                digests.add(connection, transcript, trials.extractor.version, trial.digest)
            touched.add(transcript.name)
            renamed |= {old: new for old, new in trial.fates.items() if new and new != old}
        if archive.amend(connection, project, transcript, source=lasting.scrub(transcript.source)):
            digests.drop(connection, transcript)
    sources.remove(connection, lasting.finds)
    bystanders.follow(connection, project, renamed)
    for seq, _, body in scrubbed_records(connection, project, stone):
        journal.rewrite(connection, seq, body)
    _erase_shares(connection, project, removed)
    for seq, _, body in journal.rows(connection, project) if removed else ():
        if any(f'"{name}"' in body or f"sessions/{name}" in body for name in removed):
            journal.rewrite(connection, seq, None)
    _erase_retellings(connection, project, touched)
    derived.clear(connection, project)
    recording.commit(connection, project, [])
    if access.of(connection):
        jobs.add(connection, project)  # so that the entries come back even if this replica dies now


def _erase_shares(connection: Connection, project: Project, sessions: list[str]) -> None:
    """A step that shares an entry has a copy of its words. The other steps of that write stay."""
    refs = {str(Ref(name)) for name in sessions}

    def is_gone(step: Step) -> bool:
        seen = step.seen if isinstance(step, Amend) else None
        return seen is not None and (MARK in seen.text + seen.quote or without_lines(seen.ref) in refs)

    _erase_steps(connection, project, is_gone)


def _erase_steps(connection: Connection, project: Project, is_gone: Callable[[Step], bool]) -> None:
    for row in journal.since(connection, project, 0, [Write.__name__]):
        write = msgspec.json.decode(row.body, type=Write)
        if (steps := tuple(step for step in write.steps if not is_gone(step))) != write.steps:
            journal.rewrite(connection, row.seq, Journal.row(replace(write, steps=steps))[1] if steps else None)


def _erase_retellings(connection: Connection, project: Project, touched: set[str]) -> None:
    """A model may have put the words in its own way, which no trace would find."""
    rows = journal.rows(connection, project)
    readings = {seq: msgspec.json.decode(body, type=Reading) for seq, kind, body in rows if kind == Reading.__name__}
    gone = answered.forgotten(list(readings.values()))
    quotes = (answered.quote_of(step) for one in readings.values() for step in one.steps if step.target in gone)
    touched = touched | {quote.session for quote in quotes if quote}
    clean: dict[int, Change] = {}
    for seq, reading in readings.items():
        theses = {name: thesis for name, thesis in reading.theses.items() if name not in touched}
        if (rest := replace(answered.without(reading, gone), theses=theses)) != reading:
            clean[seq] = rest
    for seq, kind, body in rows if gone else ():
        if kind == Ranking.__name__:
            ranking = msgspec.json.decode(body, type=Ranking)
            clean[seq] = replace(
                ranking, chosen={name: why for name, why in ranking.chosen.items() if name not in gone}
            )
    for seq, change in clean.items():
        journal.rewrite(connection, seq, Journal.row(change)[1])


def _erase_files(home: Path, spaces: list[Workspace], stone: Tombstone) -> None:
    scrubber = Scrubber([stone], local=True)
    if spaces and spaces[0].database.shared and (home / database.FILE).exists():
        _erase_former_store(home, stone)
    _remove_cache(home / disk.IDLE)  # whichever project they are of, they name the files of others
    for space in spaces:
        _remove_cache(space.cache)
        mirroring.clear(space)
        _sweep(space.tree, scrubber)
    for path in home.iterdir():
        if path.name not in _NOT_SWEPT and not path.name.startswith(database.FILE):
            _sweep(path, scrubber)


def _erase_former_store(home: Path, stone: Tombstone) -> None:
    """The file that `carry migrate` left. The tombstone stays due there, so its entries are derived if it is used."""
    with closing(database.Database(home, "")) as former:
        with former.writing() as connection:
            for project in reach(connection, stone):
                _erase_rows(connection, project, stone, Trials(Extractor(home)))
        former.wipe_free_space()


def _remove_cache(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except PermissionError as error:  # Windows deletes no file that is open
        raise CarryError(
            f"Another program has {error.filename} open. Close it; the next command will finish."
        ) from None
    except OSError:  # there is none, or a reader is adding to it
        shutil.rmtree(folder, ignore_errors=True)


def _sweep(top: Path, scrubber: Scrubber) -> None:
    """Text files: the tree, logs, and whatever else has been left in the home."""
    for path in [top, *top.rglob("*")]:
        if path.is_file() and not path.is_symlink():
            try:
                text = path.read_text(encoding="utf-8")
            except (FileNotFoundError, UnicodeDecodeError):
                continue
            if (clean := scrubber.scrub(text)) != text:
                write_whole(path, clean)
