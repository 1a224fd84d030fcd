"""Writes what has changed in the agents' own memories to the journal."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from carryforward import repository
from carryforward.agents import memories
from carryforward.agents.places import text_in
from carryforward.hook import disk
from carryforward.kinds import Authority
from carryforward.privacy import tombstones
from carryforward.privacy.redaction.redact import redact
from carryforward.privacy.scrubbing import Scrubber
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.store import journal
from carryforward.store.records import Journal, MemoryFile
from carryforward.text import MARK, printable

_WORKTREE_OF = re.compile(r"gitdir: (.+)/\.git/worktrees/")
_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def working_folders(space: Workspace) -> list[Path]:
    """The main one first. None on a team's server, whose own files are nobody's. It is asked often, so runs no git."""
    known = [] if space.database.access else identity.folders(space.database, space.project)
    if not (first := next((one for one in known if one.is_absolute() and os.path.isdir(one)), None)):  # noqa: PTH112
        return []
    main = _WORKTREE_OF.match(text_in(first / ".git"))
    return list(dict.fromkeys([Path(os.path.normpath(first / main[1])) if main else first, *known]))


def current(records: Journal) -> list[MemoryFile]:
    """Each file as it was last seen."""
    return list({file.path: file for file in records.of(MemoryFile)}.values())


def look(space: Workspace) -> None:
    # What is in a shared database has left this machine.
    if space.database.shared or space.project.excluded or not (folders := working_folders(space)):
        return
    with space.database.reading() as connection:
        # Entries are derived again before a tombstone counts as carried out.
        due = [one for one in tombstones.due(connection, space.home) if one.project in ("", space.project.name)]
        # The agent's file keeps what was forgotten, so finding it there is never its being said again.
        scrubber = Scrubber([*tombstones.of(connection, space.project), *due], local=True)
    now = space.now()
    seen, barred = {}, set[str]()
    for source in memories.sources(folders):
        found = [
            (line, _is_barred(space, scrubber, part))
            for part in memories.parts(source, partial(_is_within, folders))
            for line in memories.lines(source, printable(redact(part)))
        ]
        barred.update(line for line, is_barred in found if is_barred)
        lines = tuple(line for line, is_barred in found if not (is_barred or scrubber.finds(line)))
        # A file is named after what it says.
        if lines and not scrubber.finds(path := redact(str(source.path))):
            written = min(now, _modified(source.path) or now)
            seen[path] = MemoryFile(
                time=now, author=Authority.AGENT, client=source.client, path=path, written=written, lines=lines
            )
    _erase(space, barred - {line for file in seen.values() for line in file.lines})
    known = {file.path: file for file in current(space.journal(MemoryFile))}
    seen = {path: replace(file, time=now, written=None, lines=()) for path, file in known.items()} | seen
    if changed := [file for path, file in seen.items() if path not in known or file.lines != known[path].lines]:
        space.record(*changed)


def _erase(space: Workspace, barred: set[str]) -> None:
    """Lines that were copied before their session was barred, and the name of a file of which nothing is left."""
    with space.database.reading() as connection:
        rows = journal.since(connection, space.project, 0, [MemoryFile.__name__])
    files = {row.seq: msgspec.json.decode(row.body, type=MemoryFile) for row in rows}
    left = {file.path for file in files.values() if any(MARK not in one and one not in barred for one in file.lines)}
    for seq, file in files.items():
        if file.path not in left or not barred.isdisjoint(file.lines):
            rest = replace(file, lines=tuple(line for line in file.lines if line not in barred))
            with space.database.writing() as connection:
                journal.rewrite(connection, seq, Journal.row(rest)[1] if file.path in left else None)


def _is_barred(space: Workspace, scrubber: Scrubber, part: str) -> bool:
    """It names a session that was private, or has been forgotten."""
    return any(disk.is_private(str(space.home), name) or scrubber.bars(name) for name in _SESSION_ID.findall(part))


def _is_within(folders: Sequence[Path], path: Path) -> bool:
    """A repository inside one of the folders is another project."""
    above = [one for one in folders if path.is_relative_to(one) and not identity.holds_many_projects(one)]
    return path in folders or any(repository.holder(path) == repository.holder(one) for one in above)


def _modified(path: Path) -> datetime | None:
    try:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except (OSError, ValueError, OverflowError):
        return None
