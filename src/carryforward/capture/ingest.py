"""Takes transcripts in. A bad file is reported and costs nothing but itself."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from carryforward import freshness
from carryforward.agents import claude
from carryforward.agents.walking import files_under
from carryforward.capture import marking
from carryforward.capture.facts import Facts
from carryforward.capture.filing import Filing, Mine, divided
from carryforward.capture.known_files import KnownFiles, stamp_of
from carryforward.capture.private_sessions import PrivateSessions
from carryforward.capture.subagents import Subagents
from carryforward.collector import without_collector
from carryforward.consolidating import consolidate_all
from carryforward.distill.rules import digests
from carryforward.distill.rules.extractor import Extractor
from carryforward.errors import CarryError, UnreadableError
from carryforward.forget import erasure
from carryforward.hook import disk
from carryforward.hook.jobs import Queue
from carryforward.privacy import tombstones
from carryforward.project.workspace import Workspace
from carryforward.recall.index import indexing, read_only
from carryforward.recall.index.spool import Spool, packed
from carryforward.records.session import Problem
from carryforward.store import archive, projects
from carryforward.store.appending import End
from carryforward.store.rows import IngestReport, Project, Voice
from carryforward.store.sources import Read
from carryforward.tending import tending
from carryforward.transcripts import archiving, cleaning, reading
from carryforward.transcripts.archiving import Outcome
from carryforward.transcripts.reading import Document
from carryforward.tree import witnessing

Progress = Callable[[int, int], None]  # files done, files in all
NO_HUMAN_TURN = "no human turn found"
_TOO_LARGE = "there is not enough memory to read it; split it, or close other programs"
_PARENT_IS_GONE = "skipped: the session that started it had private text, and its log is gone"
_WORTH_INDEXING = 1_000_000  # bytes; a search indexes less in no time


class NotIdleError(Exception):
    """There is work to do."""


def ingest(
    space: Workspace,
    paths: Iterable[str | Path],
    progress: Progress | None = None,
    *,
    mine: Mine = Mine.NOTHING,
    growing: Collection[Path] = (),
    idle: bool = False,
) -> IngestReport:
    """`growing` are the logs of sessions that go on. Each gets a bookmark. With `idle`, a file to read is an error."""
    with Spool(space.home) as spool:
        return _ingest(_Run(space, spool, mine=mine, growing=growing), paths, progress, idle=idle)


def _ingest(run: "_Run", paths: Iterable[str | Path], progress: Progress | None, *, idle: bool) -> IngestReport:
    space = run.space
    # Stamped before any is read, so that one which grows meanwhile is read again next time.
    # A subagent comes after its parent, which knows what is private.
    files = {path: stamp_of(path) for path in sorted(files_under(paths), key=claude.is_subagent)}
    if idle and not all(run.known.has_read(reading.source_of(path), stamp.text) for path, stamp in files.items()):
        raise NotIdleError
    run.indexes = not run.growing and sum(stamp.size for stamp in files.values()) >= _WORTH_INDEXING
    for done, (path, stamp) in enumerate(files.items(), 1):
        with without_collector():
            run.take(path, stamp.text)
        if progress:
            progress(done, len(files))
    run.known.save()
    _clear_missed(space)
    erasure.catch_up(space)  # for a project that a restored backup did not have
    stale = run.stale()
    consolidate_all(space, stale, run.personal)
    for project in {space.project.id: space.project, **{one.id: one for one in stale}}.values():
        tending.after_ingest(space.on(project))
    run.index()
    return run.report


class _Run:
    def __init__(self, space: Workspace, spool: Spool, *, mine: Mine, growing: Collection[Path]) -> None:
        self.space, self.mine, self.growing = space, mine, growing
        self.spool, self.indexes, self._erasures = spool, False, read_only.mark(space.home, "")
        self.filing, self.private = Filing(space, mine=mine), PrivateSessions(space.home)
        self.subagents, self.report = Subagents(), IngestReport()
        self.extractor = Extractor(space.home)
        self.known = KnownFiles(space, self.extractor.version)
        self.touched: dict[str, Project] = {}
        self.personal: set[str] = set()  # the ids of those in which something was said of the person
        self.passed_over: set[str] = set()  # the ids of the projects that unchanged files went to

    def stale(self) -> list[Project]:
        found = dict(self.touched)
        if self.space.project.id not in found and not freshness.is_fresh(self.space):
            found = {self.space.project.id: self.space.project} | found
        with self.space.database.reading() as connection:
            others = [one for one in projects.every(connection) if one.id in self.passed_over and one.id not in found]
        behind = [one for one in others if not one.excluded and freshness.is_behind(self.space.on(one))]
        return [*found.values(), *behind]

    def index(self) -> None:
        """Now, so that the first search does not wait. What was made before a forgetting may hold its words."""
        for project in self.touched.values() if self.indexes else ():
            is_sound = read_only.mark(self.space.home, "") == self._erasures
            with suppress(CarryError):  # the first search says what is wrong
                indexing.with_index(self.space.on(project), lambda _: None, self.spool if is_sound else None)

    def take(self, path: Path, stamp: str) -> None:
        source = reading.source_of(path)
        self.passed_over.add(self.known.project_of(source, stamp))
        if not self.mine and self.known.settled(source, stamp):
            self.report.unchanged += 1
        elif not self.mine and (trouble := self.known.trouble(source, stamp)):
            self.report.unchanged += trouble.sessions
            self.report.problems += trouble.problems
            self.report.notices += trouble.notices
        else:
            self._read(path, stamp)

    def _read(self, path: Path, stamp: str) -> None:
        source = reading.source_of(path)
        problems: list[Problem] = []
        notices: list[Problem] = []
        project, kept, heard, lasting = self.space.project, 0, False, bool(stamp)
        try:
            for whole in reading.documents(path):
                facts = Facts.of(whole)
                for project, session in self._parts(path, facts, whole):
                    if not project.excluded:
                        is_whole = session is whole and path in self.growing
                        kept += self._keep(project, source, facts, session, path if is_whole else None)
                        heard = heard or facts.heard
                problems += [replace(problem, source=source) for problem in facts.problems]
            if project.excluded:
                problems, notices = [], [Problem(f"skipped: project {project.name} is excluded", source=source)]
            elif not heard:
                notices.append(Problem(NO_HUMAN_TURN, source=source))
        except UnreadableError as error:
            problems.append(Problem(str(error), error.line, source))
        except (OSError, MemoryError) as error:
            problems.append(Problem(_TOO_LARGE if isinstance(error, MemoryError) else _cause(error), source=source))
            lasting = False  # it may be readable next time, and look no different
        self.report.problems += problems
        self.report.notices += notices
        if lasting:
            self.known.note(source, stamp, kept, problems, notices)
        if stamp and not project.excluded:
            self.known.record(Read(project.id, source, stamp, next((one.cause for one in problems + notices), "")))

    def _parts(self, path: Path, facts: Facts, document: Document) -> Iterable[tuple[Project, Document]]:
        first, voice = self.filing.project(path, facts), self.filing.voice(path, facts)
        moves = self.filing.moves(path, facts, first)
        self.report.others += voice is Voice.OTHERS
        self.report.headless += voice is Voice.LOG and facts.headless
        if voice is Voice.LOG and not moves:
            return [(first, document)]
        document.give_voice(voice)
        with self.space.database.reading() as connection:
            stones = tombstones.of(connection, first)
        if not moves or cleaning.is_barred(document, stones):
            return [(first, document)]
        cleaning.clean(document, stones)  # it may have been forgotten while all of it was filed there
        # An excluded one goes last, so that the file is read again once its project is included.
        return sorted(divided(document, first, moves), key=lambda part: part[0].excluded)

    def _keep(self, project: Project, source: str, facts: Facts, session: Document, log: Path | None) -> bool:
        """Whether the archive has it now. `log` is its file, where that is to get a bookmark."""
        space = self.space.on(project)
        if self._is_private(project, facts):
            self.report.notices.append(Problem("skipped: a private session", source=source))
            return False
        if not self.subagents.screen(space, facts, session):
            self.report.notices.append(Problem(_PARENT_IS_GONE, source=source))
            return False
        with space.database.writing() as connection:
            if archiving.is_forgotten(connection, project, session):
                self.report.notices.append(Problem("skipped: you had this session forgotten", source=source))
                return False
            transcript, outcome = archiving.keep(connection, project, session)
            if log:
                marking.mark(connection, space, log, transcript, session)
            if outcome is Outcome.UNCHANGED and transcript.live and not digests.has(connection, transcript):
                outcome = Outcome.UPDATED if archive.has_all(connection, transcript, session.data) else outcome
            if outcome is Outcome.UNCHANGED:
                self.report.unchanged += 1
                self.passed_over.add(project.id)
                return True
            digest = self.extractor.digest(transcript, session.session)
            digests.put(connection, transcript, self.extractor.version, digest)
            witnessing.note_calls(connection, space, transcript.name, session)
            end = End.of(archive.last_chunk(connection, transcript))
        if self.indexes:
            self.spool.put(transcript, end, packed(session.session, transcript, digest.cards))
        self._count(project, outcome, any(one.is_personal for one in digest.statements))
        return True

    def _is_private(self, project: Project, facts: Facts) -> bool:
        is_marked = self.private.include(facts)
        if not facts.private and (is_marked or not self.private.names):
            return is_marked
        with self.space.database.reading() as connection:
            known = archive.every(connection, project, session_id=facts.id)
        if facts.private and known:  # it was asked halfway, so the turns before are set aside
            with self.space.database.writing() as connection:
                self.private.set_aside(connection, project, known)
            self.touched[project.id] = project
        return facts.private or (not known and self.private.began_like(facts))

    def _count(self, project: Project, outcome: Outcome, personal: bool) -> None:
        self.report.added += outcome is Outcome.ADDED
        self.report.updated += outcome is Outcome.UPDATED
        self.report.projects[project.name] = self.report.projects.get(project.name, 0) + 1
        self.touched[project.id] = project
        if personal:
            self.personal.add(project.id)


def _cause(error: OSError) -> str:
    return error.strerror or str(error)


def _clear_missed(space: Workspace) -> None:
    """A session that the hook could not queue is no longer missing once the archive has it."""
    if marks := Queue(str(space.home), space.project.id).missed():
        with space.database.reading() as connection:
            known = {disk.file_name(one.session_id) for one in archive.every(connection, space.project)}
        for mark in marks:
            session = Path(mark).suffix[1:]
            if session in known or disk.is_private(str(space.home), session):
                disk.remove(mark)
