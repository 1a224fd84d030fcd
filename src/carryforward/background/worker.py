"""Drains the queue and exits. Hooks start it as `python -m carryforward.background.worker HOME`."""

import gc
import os
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from carryforward.background import turns
from carryforward.capture import bookmarks
from carryforward.errors import CarryError
from carryforward.hook import disk, later, log
from carryforward.hook.jobs import FAILED, OPEN, TAKEN, TURN, WAITING, Queue
from carryforward.hook.shapes import Job, LastCapture

TRACEBACK = Path("cache", "worker-error.txt")
# As long as the agents themselves keep a session that could be resumed.
_LOG_SECONDS = 30 * 24 * 3600


def drain(home: Path) -> None:
    """Returns at once if another worker is at it."""
    for job in turns.take_waiting(home):
        note(home, job["client"], "")
    # With the lock released, so that no capture waits for a model.
    if done := _emptied(home) if Queue(str(home)).files() else {}:
        Queue(str(home)).start_sync()
    for folder, ended in done.items():
        _follow_up(home, Path(folder), ended=ended)
    passed: set[str] = set()
    while project := next((one for one in later.due(str(home)) if one not in passed), None):
        if not _read(home, project):
            passed.add(project)


def _emptied(home: Path) -> dict[str, bool]:
    """The folders whose work was done, and whether a session ended in each."""
    from filelock import Timeout  # slow to import, and most turns do not come this far

    from carryforward.store.files import file_lock

    queue, done = Queue(str(home)), dict[str, bool]()
    # At first also what a worker that failed or was killed left behind.
    endings: tuple[str, ...] = (WAITING, TAKEN, TURN, FAILED)
    # The queue is looked at with the lock released: a worker that was started meanwhile has found it held, and left.
    while any(path.endswith(endings) for path in queue.files()):
        try:
            with file_lock(home, "worker", timeout=0):
                for folder, jobs in _take([Path(path) for path in queue.files() if path.endswith(endings)]).items():
                    if _work(home, Path(folder), jobs):
                        done[folder] = done.get(folder) or any(job.get("ended") for job in jobs.values())
                _remove_old_logs(home)
        except Timeout:
            break
        endings = (WAITING,)
    return done


def _take(paths: list[Path]) -> dict[str, dict[Path, Job]]:
    """By folder. A job that is taken is renamed, so that a hook can queue the same session again."""
    found: dict[str, dict[Path, Job]] = defaultdict(dict)
    for path in paths:
        taken = path.with_suffix(TAKEN)
        try:
            path.replace(taken)
        except FileNotFoundError:  # a worker that only archives turns has it
            continue
        try:
            job = msgspec.json.decode(taken.read_bytes(), type=Job)
        except (msgspec.DecodeError, FileNotFoundError):
            taken.unlink(missing_ok=True)
        else:
            found[job["folder"]][taken] = job
    return found


def _work(home: Path, folder: Path, jobs: dict[Path, Job]) -> bool:
    # Imported late: most workers find the lock held, and leave without needing the store.
    from carryforward.background.hook_jobs import capture

    try:
        outcomes = capture(home, folder, list(jobs.values()))
    except Exception as error:
        failure = cause(home, error)
        for path, job in jobs.items():
            path.replace(path.with_suffix(FAILED))
            note(home, job["client"], failure)
        return False
    for path, job in jobs.items():
        last: LastCapture | None = disk.load(disk.outcome_file(str(home), job["client"]))
        if job["client"] in outcomes:
            note(home, job["client"], outcomes[job["client"]], unread=True)
        elif last and last["error"] and not last["unread"]:
            disk.save(disk.outcome_file(str(home), job["client"]), {**last, "error": ""})
        path.unlink(missing_ok=True)
    return True


def _follow_up(home: Path, folder: Path, *, ended: bool) -> None:
    from carryforward.background.hook_jobs import follow_up

    try:
        failure = follow_up(home, folder, ended=ended)
    except Exception as error:
        failure = cause(home, error)
    if failure is not None:
        note(home, disk.FOLLOW_UP, failure)


def _read(home: Path, project: str) -> bool:
    """Whether the model got on, so that what has come due meanwhile, or a backlog, may follow."""
    from carryforward.background import reading

    try:
        report = reading.read(home, project)
    except Exception as error:
        note(home, disk.FOLLOW_UP, cause(home, error))
        return False
    if report and report.failure and not (report.busy or report.capped):
        note(home, disk.FOLLOW_UP, report.failure)
        return False
    return bool(report and (report.sessions or report.findings))


def cause(home: Path, error: Exception) -> str:
    import traceback

    from carryforward.store.files import write_whole

    with suppress(OSError):
        write_whole(home / TRACEBACK, "".join(traceback.format_exception(error)))
    return str(error) if isinstance(error, CarryError | OSError) else f"a bug; see {home / TRACEBACK}"


def note(home: Path, client: str, error: str, *, unread: bool = False) -> None:
    path = disk.outcome_file(str(home), client)
    last: LastCapture | None = disk.load(path)
    captured = (last["captured"] if last else 0) if error else time.time()
    disk.save(path, LastCapture(captured=captured, error=error, unread=unread))


def _remove_old_logs(home: Path) -> None:
    for path in map(
        Path,
        (
            one
            for name in (log.FOLDER, disk.LIFTED, OPEN, bookmarks.FOLDER)
            for one in disk.listed(disk.live(str(home), name))
        ),
    ):
        if time.time() - path.stat().st_mtime > _LOG_SECONDS:
            path.unlink()


if __name__ == "__main__":
    gc.set_threshold(100_000)  # importing makes a great many objects, and no rubbish
    drain(Path(sys.argv[1]))
    os._exit(0)  # all is written, and an orderly shutdown only takes time
