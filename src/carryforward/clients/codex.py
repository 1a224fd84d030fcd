"""Codex."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, files, folder_from, recorded_cwd


def home() -> Path:
    return folder_from("CODEX_HOME", ".codex")


def history(project: Folders) -> Iterator[Path]:
    for name in ("sessions", "archived_sessions"):
        yield from (path for path in files(home() / name, "**/rollout-*.jsonl") if recorded_cwd(path) in project)
