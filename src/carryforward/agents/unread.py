"""What lies in an agent's history, and is not among the transcripts that `history_of` finds."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from carryforward import watchlist
from carryforward.agents import claude, cline, codex, copilot, cursor, gemini, opencode, pi
from carryforward.agents.places import Folders, recorded_cwd
from carryforward.records.session import Problem


class _KeepsFiles(Protocol):
    def history(self, project: Folders) -> Iterator[Path]: ...

    def all_files(self, project: Folders) -> Iterator[Path]:
        """Whatever lies where the project's transcripts would."""


_IN_FILES: tuple[_KeepsFiles, ...] = (claude, codex, gemini, cursor, copilot, cline, pi)
# What editors, sync tools and interrupted writes leave, and what is attached to a prompt.
_LITTER = re.compile(
    r"^\.|~$|\.(?:tmp|temp|partial|lock|pid|bak|backup|orig|swp|log|ini|png|jpe?g|gif|webp)\b"
    r"|-(?:wal|shm|journal)$|^(?:thumbs\.db|sessions-index\.json)$",
    re.IGNORECASE,
)
# Settings and notes are kept in these too, so such a file is suspect only where it names a speaker.
_TEXT = (".json", ".jsonl", ".md", ".txt", ".yaml", ".yml", ".toml")
_SPEAKER = re.compile(
    rb'"(?:user|human|assistant|say)(?:[._]\w+)?"|^[#*_ ]*(?:user|human|assistant)[*_]*(?::|$)', re.I | re.M
)
_OPENING = 2**20


def unread_in(folders: Sequence[Path]) -> list[Problem]:
    """A file that does not say whose it is may be this project's."""
    project = Folders(folders)
    strays = {path for client in _IN_FILES for path in _strays(client, project)}
    return [*opencode.unread(project), *cursor.unread(project), *(_problem(path) for path in sorted(strays))]


def _strays(client: _KeepsFiles, project: Folders) -> Iterator[Path]:
    read = set(client.history(project))
    for path in set(client.all_files(project)) - read:
        # Other tools keep their notes on `a.jsonl` in `a.jsonl.seen`, and the agent its own in `a.meta.json`.
        is_companion = path.with_suffix("") in read or path.name.endswith(".meta.json")
        if not is_companion and not _LITTER.search(path.name) and _may_hold_turns(path):
            cwd = recorded_cwd(path)
            if cwd is None or cwd in project:
                yield path


def _may_hold_turns(path: Path) -> bool:
    watchlist.file(path)
    try:
        with path.open("rb") as file:
            opening = file.read(_OPENING)
    except OSError:
        return path.exists()
    return bool(_SPEAKER.search(opening) if path.suffix in _TEXT else opening)


def _problem(path: Path) -> Problem:
    cause = "in an agent's history and not read: its kind or its project is unknown; try naming it to `carry ingest`"
    return Problem(cause, source=str(path))
