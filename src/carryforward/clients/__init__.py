"""One file an agent: where its history is and, for those that have hooks, how to install ours."""

from collections.abc import Sequence
from pathlib import Path

from carryforward.clients import aider, claude, cline, codex, copilot, cursor, gemini, opencode, pi, specstory
from carryforward.clients.places import Folders

_WITH_HISTORY = (claude, codex, gemini, opencode, specstory, aider, cursor, copilot, cline, pi)


def history_of(folders: Sequence[Path]) -> list[Path]:
    """The transcripts of work done in these folders or below them. A folder need not exist any more."""
    project = Folders(folders)
    return sorted({path for client in _WITH_HISTORY for path in client.history(project)})
