"""pi."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.agents.places import Folders, files, folder_from, recorded_cwd


def history(project: Folders) -> Iterator[Path]:
    for folder in project.named_after(_sessions()):
        yield from (path for path in files(folder, "*.jsonl") if recorded_cwd(path) in project)


def all_files(project: Folders) -> Iterator[Path]:
    for folder in project.spelled_in(_sessions()):
        yield from files(folder, "*")


def _sessions() -> Path:
    return folder_from("PI_CODING_AGENT_DIR", ".pi/agent") / "sessions"
