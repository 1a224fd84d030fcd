"""The public API."""

import logging
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

from carryforward.capture.ingest import ingest
from carryforward.consolidating import rebuild
from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.entries.entry import Entry
from carryforward.opening import open_project
from carryforward.recall import briefing, cueing
from carryforward.recall.brief import Brief
from carryforward.recall.cue import Cue
from carryforward.recall.notes import outcomes
from carryforward.recall.notes.note import BUDGET, Note
from carryforward.records.session import Problem
from carryforward.store.rows import IngestReport
from carryforward.tree.mirroring import take_edits

if TYPE_CHECKING:
    from carryforward.recall.search import Hit


class Memory:
    """One project's memory. By default the current folder's project, under CARRY_HOME."""

    def __init__(self, project: str | None = None, home: str | Path | None = None) -> None:
        self._space = open_project(project, home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._space.close()

    def ingest(self, paths: Iterable[str | Path] | str | Path) -> IngestReport:
        """Takes in transcripts, from files or folders. What could not be read is in the report, and is not raised."""
        report = ingest(self._space, [paths] if isinstance(paths, str | Path) else paths)
        if (reviewed := review_if_enabled(self._space)) and reviewed.failure:
            report.notices.append(Problem(reviewed.failure, source="model"))
        return report

    def rebuild(self) -> None:
        """Derives the entries again from the archive and the journal."""
        rebuild(self._space)

    def entries(self) -> list[Entry]:
        """Entries of every status, highest carry value first."""
        take_edits(self._space)
        return self._space.entries()

    def brief(self) -> Brief:
        """What the next session opens with."""
        return briefing.opening(self._space, self.entries())

    def cue(self, prompt: str) -> Cue:
        """The few entries that fit a prompt and that the brief does not hold; usually none."""
        take_edits(self._space)
        return cueing.cue(self._space, prompt)

    def search(
        self,
        query: str,
        k: int = 10,
        *,
        since: str | date | None = None,
        until: str | date | None = None,
        agent: str | None = None,
        kind: str | None = None,
        file: str | None = None,
    ) -> "list[Hit]":
        """Entries and passages of transcripts, best first. Replaced ones are marked with what replaced them."""
        from carryforward.recall import finding

        found = finding.search(self._space, query, k, since=since, until=until, agent=agent, kind=kind, file=file)
        for message in found.messages:
            logging.getLogger("carryforward").warning(message)
        return found.hits

    def note(self, task: str, budget: int = BUDGET) -> Note:
        """What helps with this task, of at most `budget` tokens, cut from past episodes and entries."""
        from carryforward.recall import finding

        return finding.note_as_configured(self._space, task, budget)

    def feedback(self, note: Note | str, reward: float) -> None:
        """Says how the task went that a note was made for. Takes the note, or the id of one that was delivered."""
        outcomes.feedback(self._space, note, reward)

    def add_episode(self, task: str, steps: Iterable[str | tuple[str, str]], reward: float) -> str:
        """Keeps a program's run, and gives its ref. A step is an action, or an action and its result."""
        return outcomes.add_episode(self._space, task, steps, reward)
