"""Decides which project a session's turns belong to, and whether its file came with a repository."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from enum import IntEnum
from functools import cache
from pathlib import Path

from msgspec import Struct

from carryforward import config, repository
from carryforward.agents import aider, cursor, specstory
from carryforward.capture.facts import Facts
from carryforward.errors import UnreadableError
from carryforward.privacy.redaction.redact import redact
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.store import archive
from carryforward.store.rows import Project, Voice
from carryforward.transcripts import reading
from carryforward.transcripts.reading import Document


class IngestSettings(Struct, forbid_unknown_fields=True):
    headless_is_mine: bool = False  # for somebody who types in an app that is built on an agent's SDK


class Mine(IntEnum):
    """What the person vouches for."""

    NOTHING = 0
    HEADLESS = 1
    EVERYTHING = 2  # files that they have named


class Filing:
    """For one run: it remembers what git and the store have answered."""

    def __init__(self, space: Workspace, *, mine: Mine = Mine.NOTHING) -> None:
        self._space, self._mine = space, mine
        self._settings = config.section(space.home, "ingest", IngestSettings)
        self._of_folder, self._of_repository = cache(identity.of_folder), cache(identity.of_repository)
        self._earlier_holders, self._holder = cache(identity.earlier_holders), cache(repository.holder)
        self._committed, self._sessions_at = cache(repository.committed_by_others), cache(_sessions_at)

    def voice(self, path: Path, facts: Facts) -> Voice:
        if self._mine is Mine.EVERYTHING:
            return Voice.MINE
        if cursor.is_subagent(path) or self._came_with_a_repository(path, facts.id):
            return Voice.OTHERS
        return Voice.MINE if facts.headless and (self._mine or self._settings.headless_is_mine) else Voice.LOG

    def project(self, path: Path, facts: Facts) -> Project:
        """That of its first turn."""
        space = self._space
        if space.named:
            return space.project
        top = self._checkout(path)
        # Such a file may name any folder at all.
        if top and (_is_kept_in_repositories(path) or self._came_with_a_repository(path, facts.id)):
            return self._of_folder(space.database, str(top), "")
        if not facts.cwd:
            return space.project
        project = self._of_folder(space.database, facts.cwd, facts.remote)
        for until, earlier in self._earlier_holders(space.database, facts.cwd):
            with space.database.reading() as connection:
                if archive.every(connection, project, session_id=facts.id):
                    break
                if archive.every(connection, earlier, session_id=facts.id) or _written(path) < until:
                    return earlier
        return project

    def moves(self, path: Path, facts: Facts, first: Project) -> list[tuple[int, Project]]:
        """Each line from which the turns were said in another project's repository."""
        if not facts.moves or self._space.named or _is_kept_in_repositories(path):
            return []
        if self._came_with_a_repository(path, facts.id):
            return []
        found, current = [], first
        at_first = self._of_folder(self._space.database, facts.cwd, facts.remote)
        top = self._holder(Path(facts.cwd))
        for line, folder in facts.moves:
            # An agent that steps into a vendored clone or a submodule is still at work on this repository.
            stays = folder == facts.cwd or (
                top and not identity.holds_many_projects(top) and top in Path(folder).parents
            )
            project = at_first if stays else self._of_repository(self._space.database, folder)
            project = first if project == at_first else project or current
            if project != current:
                found.append((line, current := project))
        return found

    def _checkout(self, path: Path) -> Path | None:
        """The repository that the file may have come with. An agent's own folder may be kept in git too."""
        top = self._holder(path.parent)
        if not top or identity.holds_many_projects(top):
            return None
        is_ours = not self._space.named and top in identity.folders(self._space.database, self._space.project)
        return top if is_ours or _is_kept_in_repositories(path) else None

    def _came_with_a_repository(self, path: Path, session: str) -> bool:
        top = self._checkout(path)
        commit = top and self._committed(top, path if path.parent == top else path.parent).get(path)
        if not top or not commit:
            return False
        # Aider adds the person's own sessions to the file that was there.
        theirs = self._sessions_at(top, commit, path) if path.name == aider.FILE else None
        return theirs is None or session in theirs


def divided(document: Document, first: Project, moves: list[tuple[int, Project]]) -> Iterator[tuple[Project, Document]]:
    """For each project, the session with the turns of the others left out."""
    starts, projects = [line for line, _ in moves], [first, *(project for _, project in moves)]
    owners = [projects[bisect_right(starts, line)] for line in range(document.data.count(b"\n") + 2)]
    for project in dict.fromkeys(projects):
        part = copy(document)
        part.leave_out({line for line, owner in enumerate(owners) if owner is not project and owner != project})
        if part.session.events:
            yield project, part


def _is_kept_in_repositories(path: Path) -> bool:
    return path.name == aider.FILE or specstory.FOLDER in path.parts


def _sessions_at(top: Path, commit: str, path: Path) -> set[str] | None:
    """The ids of the sessions that the file held at that commit, or None where that cannot be told."""
    text = repository.git(top, "show", f"{commit}:{path.relative_to(top).as_posix()}")
    try:
        return {one.session.id for one in reading.documents_in(redact(text or "").encode(), str(path), path.name)}
    except UnreadableError:
        return None


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return float("inf")
