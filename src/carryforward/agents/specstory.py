"""SpecStory, which saves other agents' chats in the repository."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.agents.places import Folders

FOLDER = ".specstory"


def history(project: Folders) -> Iterator[Path]:
    for depth in ("", "*/"):
        yield from project.inside(f"{depth}{FOLDER}/history/*.md")
