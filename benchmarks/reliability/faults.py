"""Runs a `carry` command in a fork of this process, and strikes at one of the steps at which it changes the disk."""

import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, event

from carryforward.cli.app import run

_FILE_EVENTS = {"os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir", "os.utime", "os.truncate"}
_READS = ("SELECT", "BEGIN", "PRAGMA foreign_keys", "PRAGMA main", "PRAGMA temp")


def kill() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def forbid_writing() -> None:
    """Stands in for a full disk where none can be mounted: from now on, no byte can be written to a file."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def fill(ballast: Path) -> None:
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**16))


@dataclass
class Ending:
    status: int  # negative for a signal
    output: str
    steps: list[str]


def in_fork(work: Callable[[], int | None]) -> tuple[int, str]:
    """Its status, and all that it printed."""
    sys.stdout.flush()
    reading, writing = os.pipe()
    if not (child := os.fork()):
        status = 70
        try:
            os.dup2(writing, 1), os.dup2(writing, 2)
            sys.stdout = sys.stderr = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
            status = work() or 0
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stdout.flush()
            os._exit(status)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8", errors="replace") as pipe:
        output = pipe.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), output


def carry(arguments: Sequence[str], fault: Callable[[], None] | None = None, at: int = -1) -> Ending:
    def work() -> int:
        _Steps(fault, at).watch()
        return run(arguments)

    status, output = in_fork(work)
    lines = output.split("\n")
    steps = [line.partition("\0")[2] for line in lines if "\0" in line]
    return Ending(status, "\n".join(line for line in lines if "\0" not in line), steps)


class _Steps:
    """Each is printed after a NUL. Opening a file to write it is two: before it, and with the file still empty."""

    def __init__(self, fault: Callable[[], None] | None, at: int) -> None:
        self.fault, self.left, self.process = fault, at, os.getpid()
        self.home, self.busy = os.environ["CARRY_HOME"], False

    def watch(self) -> None:
        sys.addaudithook(self._on_file)
        event.listen(Engine, "before_cursor_execute", self._on_statement)
        event.listen(Engine, "commit", lambda _: self._step("COMMIT"))

    def _on_file(self, name: str, arguments: tuple[Any, ...]) -> None:
        if self.busy or (name != "open" and name not in _FILE_EVENTS):
            return
        # shutil.rmtree names each file within its open folder.
        if not str(arguments[0]).startswith(self.home) and not (name == "os.remove" and arguments[1] != -1):
            return
        path = str(arguments[0]).removeprefix(self.home)
        if name == "os.mkdir" and Path(arguments[0]).exists():
            return
        if name != "open":
            self._step(f"{name} {path}")
        elif arguments[2] & (os.O_WRONLY | os.O_RDWR) and not path.endswith(".lock"):
            self._step(f"open {path}")
            self._step(f"write {path}", lambda: os.close(os.open(arguments[0], arguments[2] & ~os.O_EXCL)))

    def _on_statement(self, _connection: object, _cursor: object, statement: str, *_: object) -> None:
        if not statement.lstrip().startswith(_READS):
            self._step(" ".join(statement.split()[:3]))

    def _step(self, name: str, first: Callable[[], None] = lambda: None) -> None:
        if os.getpid() != self.process:
            return
        os.write(1, f"\0{name}\n".encode(errors="replace"))
        self.left -= 1
        if self.fault and self.left == -1:
            self.busy = True
            with suppress(OSError):
                first()
            self.fault()
            self.busy = False
