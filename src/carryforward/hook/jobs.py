"""The queue: one small file for each session with work to do, which a detached worker drains."""

from __future__ import annotations

import os
import sys
import time

from carryforward.hook import disk, later

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.shapes import Job

WAITING, TAKEN, TURN, FAILED = ".waiting", ".taken", ".turn", ".failed"
DEFERRED, OPEN = "deferred", "open"
TURNS, ENDED_TURNS = "turns", "ended-turns"
_WORKER = "carryforward.background.worker"
_SYNC = "carryforward.background.sync"
_UNKNOWN_PROJECT = "new"
_LONGEST_WAIT = 1.8
_POLL = 0.02
# A job older than this is held up by something, so waiting for it would only delay the person.
_FRESH_SECONDS = 60
_STUCK_SECONDS = 600
_OPEN_SECONDS = 12 * 3600  # a session that was killed never says that it has ended
_ABANDONED_SECONDS = 7 * 24 * 3600
_SHELLS = ("sh", "ash", "dash", "bash", "zsh", "ksh", "fish", "pwsh")
# What Claude Code and Codex log when a turn fails or is interrupted. Neither then runs the hook for a turn's end.
_TURN_ENDS = (
    b'"isApiErrorMessage":true',
    b'"text":"[Request interrupted by user',
    b'"type":"task_complete"',
    b'"type":"turn_aborted"',
)
_MESSAGE = b'"role":"'
_TAIL = 64 * 1024  # bytes


class Queue:
    def __init__(self, home: str, project: str = "") -> None:
        self.home = home
        self._prefix = f"{project or _UNKNOWN_PROJECT}."

    def files(self) -> list[str]:
        return disk.listed(disk.live(self.home, "queue"))

    def add(self, job: Job) -> bool:
        """It replaces the same session's earlier job, unless that is already being worked on."""
        name = disk.file_name(job["session"]) + ("" if job["transcript"] else ".refresh")
        is_queued = disk.save(disk.live(self.home, "queue", self._prefix + name + WAITING), job)
        if not is_queued and job["transcript"]:
            disk.touch(disk.live(self.home, disk.MISSED, self._prefix + name))
        return is_queued

    def defer(self, job: Job) -> bool:
        """Its turn is in the archive. The rest is done when the session ends, or when another opens."""
        return disk.save(self._mark(DEFERRED, job["session"]), {**job, "turn": False})

    def deferred(self) -> list[str]:
        return self._marks(DEFERRED)

    def drop_deferred(self, session: str) -> None:
        disk.remove(self._mark(DEFERRED, session))

    def take_up_deferred(self) -> None:
        for job in filter(None, map(disk.load, self.deferred())):
            self.add({**(self.waiting(job["session"]) or job), "turn": False})

    def waiting(self, session: str) -> Job | None:
        job: Job | None = disk.load(self._mark("queue", session) + WAITING)
        return job

    def is_behind(self) -> bool:
        """Whether the hand-over that is published lacks turns which a worker is taking in."""
        return os.path.exists(disk.behind_file(self.home, self._prefix[:-1])) and self.busy()

    def note_open(self, session: str) -> None:
        disk.save(self._mark(OPEN, session), "")

    def note_closed(self, session: str) -> None:
        disk.remove(self._mark(OPEN, session))
        disk.remove(Queue(self.home)._mark(OPEN, session))  # its project was not known yet when it opened

    def counts_as_open(self, session: str) -> bool:
        return os.path.exists(mark := self._mark(OPEN, session)) and _age(mark) < _OPEN_SECONDS

    def has_others_open(self, session: str) -> bool:
        marks = (*self._marks(OPEN), *Queue(self.home)._marks(OPEN))
        return any(not mark.endswith(f".{disk.file_name(session)}") and _age(mark) < _OPEN_SECONDS for mark in marks)

    def missed(self) -> list[str]:
        """The marks of this project's sessions that could not be queued, and have not been captured since."""
        prefixes = (self._prefix, f"{_UNKNOWN_PROJECT}.")
        marks = disk.listed(disk.live(self.home, disk.MISSED))
        return [
            mark for mark in marks if os.path.basename(mark).startswith(prefixes) and _age(mark) < _ABANDONED_SECONDS
        ]

    def begin_turn(self, job: Job) -> None:
        """Should the agent be killed before the turn ends, the next session finds this."""
        disk.save(self._turn(job), {**job, "began": time.time(), "process": _agents_process()})

    def end_turn(self, job: Job) -> None:
        """Its times are kept, since a file that was saved between them may be the agent's work."""
        if turn := disk.load(self._turn(job)):
            disk.save(self._turn(job, ENDED_TURNS), {**turn, "until": time.time()})
        disk.remove(self._turn(job))

    def is_at_work(self, session: str) -> bool:
        """It is in the middle of a turn, its agent is still running, and its log has grown lately."""
        turn = disk.load(disk.live(self.home, TURNS, disk.file_name(session))) if session else None
        if not turn or not _is_running(turn.get("process", 0)):
            return False
        log = turn["transcript"]
        # OpenCode's is a database, whose own file changes only now and then.
        has_grown = any(os.path.exists(path) and _age(path) < _STUCK_SECONDS for path in (log, f"{log}-wal"))
        return has_grown and not (log.endswith(".jsonl") and _has_stopped(log))

    def pick_up_turns(self) -> None:
        """Queues each unfinished turn that has gone further since it was last picked up."""
        for path in disk.listed(disk.live(self.home, TURNS)):
            job: Job | None = disk.load(path)
            if not job or _age(path) > _ABANDONED_SECONDS:
                disk.remove(path)
            if job and (stamp := disk.stamp(job["transcript"])) != job.get("stamp", ""):
                Queue(self.home, job["project"]).add(job)
                if os.path.exists(path):
                    disk.save(path, {**job, "stamp": stamp})

    def start_worker(self) -> None:
        if self.files() or later.due(self.home):
            self._detach(_WORKER)

    def start_sync(self) -> bool:
        """Whether any project is connected to a team's server. Nothing waits for this: it is not in the queue."""
        connected = any(path.endswith(".json") for path in disk.listed(os.path.join(self.home, disk.CONNECTIONS)))
        if connected:
            self._detach(_SYNC)
        return connected

    def _detach(self, module: str) -> None:
        """In a session of its own with no stream of ours, or the agent would wait for it, or kill it."""
        import subprocess

        try:
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", module, self.home],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                # On Windows, a hidden console: with none at all, each run of git would open a window.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError:
            return
        worker.returncode = 0  # it is meant to outlive us, which Python would otherwise warn of

    def busy(self) -> bool:
        """Whether this project's brief may be about to change."""
        return bool(self._ours())

    def wait(self) -> None:
        deadline = time.monotonic() + _LONGEST_WAIT
        while time.monotonic() < deadline and any(_age(path) < _FRESH_SECONDS for path in self._ours()):
            time.sleep(_POLL)

    def stuck(self) -> list[str]:
        return [path for path in self.files() if path.endswith(FAILED) or _age(path) > _STUCK_SECONDS]

    def _ours(self) -> list[str]:
        prefixes = (self._prefix, f"{_UNKNOWN_PROJECT}.")
        unfinished = (path for path in self.files() if not path.endswith(FAILED))
        return [path for path in unfinished if os.path.basename(path).startswith(prefixes)]

    def _mark(self, folder: str, session: str) -> str:
        return disk.live(self.home, folder, self._prefix + disk.file_name(session))

    def _marks(self, folder: str) -> list[str]:
        return [
            path
            for path in disk.listed(disk.live(self.home, folder))
            if os.path.basename(path).startswith(self._prefix)
        ]

    def _turn(self, job: Job, folder: str = TURNS) -> str:
        return disk.live(self.home, folder, disk.file_name(job["session"]))


def _age(path: str) -> float:
    try:
        return time.time() - os.stat(path).st_mtime
    except OSError:  # the worker has just renamed or finished it
        return 0


def _has_stopped(log: str) -> bool:
    """The end of a turn is logged, and no message after it. The same words inside a message have escaped quotes."""
    try:
        with open(log, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
            tail = file.read()
    except OSError:
        return False
    return max(map(tail.rfind, _TURN_ENDS)) > tail.rfind(_MESSAGE)


def _agents_process() -> int:
    """Most agents start a hook through a shell, which ends with the hook. Only with /proc can we see past it."""
    process = os.getppid()
    while True:
        name, _, state = disk.read(f"/proc/{process}/stat").partition("(")[2].rpartition(")")
        if name not in _SHELLS:
            return process
        process = int(state.split()[1])


def _is_running(process: int) -> bool:
    if sys.platform == "win32":  # where a signal would end it
        return True
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return process > 1
