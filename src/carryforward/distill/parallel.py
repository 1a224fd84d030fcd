"""Runs one function over many tasks, on more than one core.

`multiprocessing` will not do in a library: forking is unsafe beside threads and on macOS, and spawning runs the
caller's script again. Our workers are fresh interpreters that import nothing but the function. They end when their
input does, so none outlives a parent that was killed.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Self, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = b"carry worker ready\n"
_AHEAD = 32  # tasks for each worker, so that one long task does not leave the others idle
_is_worker = False  # a worker starts no workers of its own


def workers_for(size: int, each: int) -> int:
    """One, where it is worth starting: that takes about as long as `each` takes to do. The caller is the second.

    Each process holds a transcript and the rules, so a third would take an ingest past 300 MB.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # In a frozen or embedding program, the executable is that program.
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")
    return int(min(cores, size // each) > 1 and is_python and not _is_worker)


@contextmanager
def without_collector() -> Iterator[None]:
    """For work that builds many objects and drops them all at its end. Looking for cycles meanwhile only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class WorkerPool:
    """Workers that start with their first task, and stay until the `with` block ends."""

    def __init__(self, workers: int) -> None:
        self.size = workers
        self._threads = ThreadPoolExecutor(workers or 1)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}  # one for each thread
        self._lock, self._stopped = threading.Lock(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()

    def dismiss(self) -> None:
        self.size = 0
        with self._lock:
            self._stopped = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            with suppress(OSError), process:  # closes its pipes and waits
                pass
            process.wait()

    def attempts(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R | None]:
        """Each task's result, in order. None where no worker gave one, for any reason: the caller then does it."""
        if not self.size:
            yield from (None for _ in tasks)
            return
        pending: deque[Future[R | None] | None] = deque()
        for number, task in enumerate(tasks):
            is_the_callers = self.size == 1 and number % 2  # or it would only wait
            pending.append(None if is_the_callers else self._threads.submit(self._attempt, function, task))
            if len(pending) >= _AHEAD * self.size:
                yield attempt.result() if (attempt := pending.popleft()) else None
        while pending:
            yield attempt.result() if (attempt := pending.popleft()) else None

    def _attempt(self, function: Callable[[T], R], task: T) -> R | None:
        try:
            asking, answering = self._pipes()
            pickle.dump((function, task), asking)
            asking.flush()
            return cast(R | None, pickle.load(answering))
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        with self._lock:
            if self._stopped:
                raise EOFError
            if is_new := (thread := threading.get_ident()) not in self._processes:
                self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        process = self._processes[thread]
        asking, answering = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        # Whatever Python runs at its start may have printed something.
        if is_new and not any(line.endswith(_READY) for line in answering):
            raise EOFError
        return asking, answering


def serve() -> None:
    global _is_worker
    _is_worker = True
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a reader from another package may print
    answers.write(_READY)
    while True:
        answers.flush()
        try:
            function, task = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            with without_collector():
                answer = pickle.dumps(function(task))
        except Exception:  # the parent meets it again, where it can be reported
            answer = pickle.dumps(None)
        answers.write(answer)
