"""The public API."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from carryforward.pipeline import briefing
from carryforward.pipeline.consolidate import rebuild
from carryforward.pipeline.ingest import ingest
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.brief import Brief
from carryforward.records.archive import IngestReport
from carryforward.records.entry import Entry


class Memory:
    """One project's memory. By default the current folder's project, under CARRY_HOME."""

    def __init__(self, project: str | None = None, home: str | Path | None = None) -> None:
        self._space = Workspace.open(project, home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._space.close()

    def ingest(self, paths: Iterable[str | Path] | str | Path) -> IngestReport:
        """Takes in transcripts, from files or folders. What could not be read is in the report, and is not raised."""
        return ingest(self._space, [paths] if isinstance(paths, str | Path) else paths)

    def rebuild(self) -> None:
        """Derives the entries again from the archive and the journal."""
        rebuild(self._space)

    def entries(self) -> list[Entry]:
        """Entries of every status, highest carry value first."""
        return self._space.entries()

    def brief(self) -> Brief:
        """What the next session opens with."""
        return briefing.brief(self._space, self._space.entries())
