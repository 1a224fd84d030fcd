"""Has the model read each session once that has ended or gone idle, and a backlog as the caps allow."""

import os
import time
from contextlib import closing, suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from carryforward.distill.model.model_pass import PassReport, review_if_enabled
from carryforward.distill.model.queue import Due
from carryforward.distill.providers.settings import settings_of
from carryforward.hook import disk, later
from carryforward.hook.jobs import TURNS
from carryforward.hook.shapes import Job
from carryforward.opening import open_project
from carryforward.recall.index import indexing
from carryforward.store import projects
from carryforward.store.database import Database


def schedule(home: Path, project: str, job: Job) -> None:
    """Before the job's transcript is taken in, so that no other worker finds the session and takes it as over."""
    if job["transcript"] and (settings := settings_of(home)).review:
        active = _last_active(job) if "began" in job else time.time()
        later.put(str(home), project, job["session"], 0 if job.get("ended") else active + settings.idle)


def at_work(home: Path, idle: float) -> set[str]:
    """The sessions that are in the middle of a turn. One whose agent was killed drops out after `idle` seconds."""
    turns = filter(None, map(disk.load, disk.listed(disk.live(str(home), TURNS))))
    return {disk.file_name(job["session"]) for job in turns if time.time() - _last_active(job) < idle}


def is_over(home: Path, idle: float) -> Due:
    open_ones = later.not_yet(str(home)) | at_work(home, idle)
    return lambda digest: disk.file_name(digest.session_id) not in open_ones


def read(home: Path, project: str) -> PassReport | None:
    """One run, for a project whose time has come. After a failure, the next session to be over brings another try."""
    later.clear(str(home), project)
    if not (settings := settings_of(home)).review or settings.is_relayed:
        return None
    with closing(Database(home)) as database, database.reading() as connection:
        names = [one.name for one in projects.every(connection) if one.id == project and not one.excluded]
    if not names:
        return None
    with closing(open_project(names[0], home)) as space:
        report = review_if_enabled(space, due=is_over(home, settings.idle))
        if report and report.calls and indexing.folder(space).exists():
            indexing.with_index(space, lambda _: None)  # for the theses
    if report and (report.busy or report.capped):
        go_on(home, project, report)
    return report


def go_on(home: Path, project: str, report: PassReport) -> None:
    """Leaves the rest to a worker: at once where the run got somewhere or met another, and else tomorrow."""
    tomorrow = datetime.combine(date.today() + timedelta(days=1), datetime.min.time()).timestamp()
    later.put(str(home), project, at=0 if report.sessions or report.findings or report.busy else tomorrow)


def _last_active(turn: Job) -> float:
    """An agent writes to its log all through a turn."""
    with suppress(OSError, ValueError):
        return max(turn.get("began", 0), os.stat(turn["transcript"]).st_mtime)  # noqa: PTH116
    return turn.get("began", 0)
