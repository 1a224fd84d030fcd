"""Does what the hooks asked for in one folder: takes in its sessions and rebuilds what the next one reads."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from carryforward import agents, config
from carryforward.agents import claude
from carryforward.background import reading
from carryforward.capture.ingest import ingest
from carryforward.consolidating import consolidate
from carryforward.distill.providers.settings import settings_of
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.hook.jobs import Queue
from carryforward.hook.shapes import Job
from carryforward.opening import open_project
from carryforward.privacy.redaction.redact import redact
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.recall import deliveries
from carryforward.recall.hook_table import HookSettings
from carryforward.recall.index import indexing
from carryforward.store import archive
from carryforward.store.files import write_whole
from carryforward.transcripts import opencode_db
from carryforward.transcripts.reading import source_of

_ID_IN_A_NAME = 8  # Gemini's files have no more of it


def capture(home: Path, folder: Path, jobs: Sequence[Job]) -> dict[str, str]:
    """For each client that had a transcript to take in, why it could not be read, or "" if it was."""
    with closing(open_project(home=home, folder=folder)) as space:
        wanted = [job for job in jobs if not space.project.excluded and not disk.is_private(str(home), job["session"])]
        exports = space.cache / "opencode"
        # A mistake under [model] must not stop capture. What follows it reports the mistake.
        with suppress(CarryError):
            for job in sorted(wanted, key=lambda job: job.get("ended", False)):
                reading.schedule(home, space.project.id, job)
        queue = Queue(str(home), space.project.id)
        for job in jobs:  # before the log is read: a turn that is deferred meanwhile stays so
            if job["transcript"]:
                queue.drop_deferred(job["session"])
        try:
            files = {path: job for job in wanted for path in _files(job, exports)}
            report = ingest(
                space, [*files, *_missed(space)], growing=[path for path, job in files.items() if not job.get("ended")]
            )
        finally:
            for job in wanted:
                _export_of(job, exports).unlink(missing_ok=True)
        for job in wanted:
            deliveries.record(space, job["client"], job["session"])
        retired = [deliveries.retire_disputed(space, job["session"]) for job in wanted if job["transcript"]]
        if any(retired):
            consolidate(space, everywhere=True)  # it may have been about the person, and so in every project
        with space.database.reading() as connection:
            archived = {known.source for known in archive.every(connection, space.project)}
    # One broken line costs nothing but itself, and a file with no turn yet is no failure.
    unread = {problem.source: problem.cause for problem in report.problems if problem.source not in archived}
    outcomes = {job["client"]: "" for job in files.values()}
    return outcomes | {
        job["client"]: unread[source_of(path)] for path, job in files.items() if source_of(path) in unread
    }


def follow_up(home: Path, folder: Path, *, ended: bool) -> str | None:
    """The slow work that no brief waits for. "" where that shows that an earlier failure is over, and else None."""
    with closing(open_project(home=home, folder=folder)) as space:
        if space.project.excluded:
            return None
        whole = config.section(home, "hooks", HookSettings).note == "whole"
        if ended or whole:
            # Here nobody waits for it, as they would in a search or a first prompt's note.
            indexing.with_index(space, lambda _: None)
    # A model's failure stands until it has answered again.
    return "" if ended and not settings_of(home).review else None


def _missed(space: Workspace) -> list[Path]:
    """The logs of the sessions that the hook could not queue. Its marks have room for an id, and not for a path."""
    sessions = [Path(mark).suffix[1:] for mark in Queue(str(space.home), space.project.id).missed()]
    logs = agents.history_of(identity.folders(space.database, space.project)) if sessions else []
    return [
        log for log in logs if any(session[:_ID_IN_A_NAME] in f"{log.parent.name}/{log.name}" for session in sessions)
    ]


def _files(job: Job, exports: Path) -> list[Path]:
    """A session that was closed before its first turn has no transcript."""
    path = Path(job["transcript"]).resolve()
    if not path.is_file() or not path.stat().st_size:
        return []
    if not opencode_db.is_database(path):
        return [path, *claude.subagent_logs(path)]
    # The database has every project's sessions, and private ones: only this one is ours to take.
    text = next((text for _, text in opencode_db.split(path, only=job["session"])), None)
    if text is None:
        return []
    write_whole(_export_of(job, exports), redact(text))
    return [_export_of(job, exports).resolve()]


def _export_of(job: Job, exports: Path) -> Path:
    return exports / f"{disk.file_name(job['session'])}.json"
