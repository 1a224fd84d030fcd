"""Aider."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.agents.places import Folders

FILE = ".aider.chat.history.md"


def history(project: Folders) -> Iterator[Path]:
    return project.inside(FILE)
