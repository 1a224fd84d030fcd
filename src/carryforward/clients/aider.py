"""Aider."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders


def history(project: Folders) -> Iterator[Path]:
    return project.inside(".aider.chat.history.md")
