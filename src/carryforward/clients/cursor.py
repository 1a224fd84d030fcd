"""Cursor's agent."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, files, found, slug


def history(project: Folders) -> Iterator[Path]:
    for folder in project.named_after(Path.home() / ".cursor" / "projects"):
        if any(_spells(slug(folder.name), path) for path in project.paths):
            yield from (path for path in files(folder, "agent-transcripts/**/*.jsonl") if not is_subagent(path))


def is_subagent(path: Path) -> bool:
    """Nothing in such a transcript shows that its prompt came from another agent."""
    return path.parent.name == "subagents" and "agent-transcripts" in path.parts


def _spells(name: str, folder: Path) -> bool:
    """Its transcripts record no folder, so a longer name counts only where it spells a subfolder and no sibling."""
    if name == slug(folder):
        return True
    if not name.startswith(f"{slug(folder)}-") or any(name == slug(other) for other in found(folder.parent, "*/")):
        return False
    return any(_spells(name, child) for child in found(folder, "*/") if slug(child) != slug(folder))
