"""Writes what has changed in the agents' own memories to the journal."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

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
from carryforward.store.records import Journal, MemoryFile
from carryforward.text import printable

_WORKTREE_OF = re.compile(r"gitdir: (.+)/\.git/worktrees/")
_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def working_folders(space: Workspace) -> list[Path]:
    """The main one first. None on a team's server, whose own files are nobody's. It is asked often, so runs no git."""
    known = [] if space.database.access else identity.folders(space.database, space.project)
    if not (first := next((one for one in known if one.is_absolute() and os.path.isdir(one)), None)):  # noqa: PTH112
        return []
    main = _WORKTREE_OF.match(text_in(first / ".git"))
    return list(dict.fromkeys([Path(os.path.normpath(first / main[1])) if main else first, *known]))


def current(journal: Journal) -> list[MemoryFile]:
    """Each file as it was last seen."""
    return list({file.path: file for file in journal.of(MemoryFile)}.values())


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
    known = {file.path: file for file in current(space.journal(MemoryFile))}
    seen = {path: MemoryFile(time=now, author=Authority.AGENT, client=known[path].client, path=path) for path in known}
    for source in memories.sources(folders):
        parts = memories.parts(source, partial(_is_within, folders))
        wanted = (printable(redact(part)) for part in parts if not _is_barred(space, scrubber, part))
        lines = tuple(line for part in wanted for line in memories.lines(source, part) if not scrubber.finds(line))
        # A file is named after what it says.
        if lines and not scrubber.finds(path := redact(str(source.path))):
            written = min(now, _modified(source.path) or now)
            seen[path] = MemoryFile(
                time=now, author=Authority.AGENT, client=source.client, path=path, written=written, lines=lines
            )
    if changed := [file for path, file in seen.items() if path not in known or file.lines != known[path].lines]:
        space.record(*changed)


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
