"""Claude Code."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, files, folder_from, recorded_cwd


def home() -> Path:
    return folder_from("CLAUDE_CONFIG_DIR", ".claude")


def history(project: Folders) -> Iterator[Path]:
    for folder in project.named_after(home() / "projects"):
        for path in files(folder, "*.jsonl"):
            if recorded_cwd(path) in project:
                yield path
                yield from files(path.with_suffix(""), "subagents/*.jsonl")
