"""pi."""

from collections.abc import Iterator
from pathlib import Path

from carryforward.clients.places import Folders, files, folder_from, recorded_cwd


def history(project: Folders) -> Iterator[Path]:
    for folder in project.named_after(folder_from("PI_CODING_AGENT_DIR", ".pi/agent") / "sessions"):
        yield from (path for path in files(folder, "*.jsonl") if recorded_cwd(path) in project)
