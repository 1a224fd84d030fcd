"""Takes transcripts in. A bad file is reported and costs nothing but itself."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from carryforward import __version__
from carryforward.hook import disk
from carryforward.pipeline import archiving, erasure, identity, reading, tending, witnessing
from carryforward.pipeline.archiving import Outcome
from carryforward.pipeline.consolidate import consolidate
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import IngestReport, Project
from carryforward.records.errors import UnreadableError
from carryforward.records.session import Problem, Session
from carryforward.store import digests, sources

Progress = Callable[[int, int], None]  # files done, files in all
NO_HUMAN_TURN = "no human turn found"


def ingest(space: Workspace, paths: Iterable[str | Path], progress: Progress | None = None) -> IngestReport:
    run = _Run(space)
    files = reading.files_under(paths)
    for done, path in enumerate(files, 1):
        run.take(path)
        if progress:
            progress(done, len(files))
    erasure.catch_up(space)  # for a project that a restored backup did not have
    for project in run.touched.values():
        consolidate(space.on(project))
        tending.after_ingest(space.on(project))
    return run.report


class _Run:
    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.report = IngestReport()
        self.extractor = Extractor(space.home)
        # Always this project too: an earlier run may have been killed between archiving and consolidating.
        self.touched = {space.project.id: space.project}
        self.projects: dict[tuple[str, str], Project] = {}
        with space.database.reading() as connection:
            self.settled = sources.settled(connection, space.project if space.named else None)

    def take(self, path: Path) -> None:
        source, stamp = reading.source_of(path), ""
        problems: list[Problem] = []
        notices: list[Problem] = []
        project = self.space.project
        try:
            stamp = _stamp(path)
            if (source, stamp) in self.settled:
                self.report.unchanged += 1
                return
            heard = False
            for document in reading.documents(path):
                project = self._project_of(document.session)
                if project.excluded:
                    continue
                self._keep(project, document)
                problems += [replace(problem, source=source) for problem in document.session.problems]
                heard = heard or document.session.has_person or document.session.scripted
            if project.excluded:
                self.report.notices.append(Problem(f"skipped: project {project.name} is excluded", source=source))
                return
            if not heard:
                notices.append(Problem(NO_HUMAN_TURN, source=source))
        except UnreadableError as error:
            problems.append(Problem(str(error), error.line, source))
        except OSError as error:
            problems.append(Problem(error.strerror or str(error), source=source))
        self.report.problems += problems
        self.report.notices += notices
        if stamp:
            with self.space.database.writing() as connection:
                sources.record(connection, project, source, stamp, next((p.cause for p in problems + notices), ""))

    def _project_of(self, session: Session) -> Project:
        if self.space.named or not session.cwd:
            return self.space.project
        place = (session.cwd, session.remote)
        if place not in self.projects:
            self.projects[place] = identity.of_folder(self.space.database, *place)
        return self.projects[place]

    def _keep(self, project: Project, document: reading.Document) -> None:
        if disk.is_private(str(self.space.home), document.session.id):
            self.report.notices.append(Problem("skipped: a private session", source=document.source))
            return
        with self.space.database.writing() as connection:
            if archiving.is_forgotten(connection, project, document):
                self.report.notices.append(Problem("skipped: you had this session forgotten", source=document.source))
                return
            transcript, outcome = archiving.keep(connection, project, document)
            if outcome is Outcome.UNCHANGED:
                self.report.unchanged += 1
                return
            digest = self.extractor.digest(transcript, document.session)
            digests.put(connection, transcript, self.extractor.version, digest)
        witnessing.note_calls(self.space.on(project), transcript.name, document)
        self.report.added += outcome is Outcome.ADDED
        self.report.updated += outcome is Outcome.UPDATED
        self.report.projects[project.name] = self.report.projects.get(project.name, 0) + 1
        self.touched[project.id] = project


def _stamp(path: Path) -> str:
    """Changes when the file does, and with each release, whose readers may understand more of it."""
    log = path.with_name(f"{path.name}-wal")  # a live SQLite database changes here first
    states = [path.stat(), *([log.stat()] if log.exists() else [])]
    return " ".join([__version__, *(f"{state.st_size}:{state.st_mtime_ns}" for state in states)])
