"""Keeps a session's private words out of its subagents' logs, to which the agent may have passed them."""

from contextlib import suppress
from pathlib import Path

from carryforward.capture.facts import Facts
from carryforward.errors import UnreadableError
from carryforward.privacy.private_text import Wordings
from carryforward.project.workspace import Workspace
from carryforward.store import archive
from carryforward.text import PRIVATE_MARK
from carryforward.transcripts import reading
from carryforward.transcripts.reading import Document


class Subagents:
    """The words are stored nowhere, so they come from a session that this ingest has read, or from its log."""

    def __init__(self) -> None:
        self._withheld: dict[str, list[Wordings] | None] = {}

    def screen(self, space: Workspace, facts: Facts, document: Document) -> bool:
        """Every session passes here. False for a subagent whose parent had private words that cannot be told now."""
        self._withheld[facts.id], inherited = None, []
        for parent in facts.parents if document.session.scripted else ():
            if parent not in self._withheld:
                self._look_up(space, parent)
            if (withheld := self._withheld[parent]) is None:
                return False
            inherited += withheld
        self._withheld[facts.id] = [*facts.withheld, *inherited]
        for words in inherited:
            document.withhold(words)
        return True

    def _look_up(self, space: Workspace, session: str) -> None:
        with space.database.reading() as connection:
            known = archive.every(connection, space.project, session_id=session)
            logs = {one.source for one in known if PRIVATE_MARK in archive.text_of(connection, one)}
        self._withheld[session] = None if logs else []
        for log in logs:
            with suppress(OSError, UnreadableError):
                for document in reading.documents(Path(log)):
                    if document.session.id == session:
                        self.screen(space, Facts.of(document), document)
