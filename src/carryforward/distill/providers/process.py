"""Runs a program for one answer, and leaves nothing of it running."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from carryforward.distill.providers.model import ModelError, UnpaidError

_LONGEST_OUTPUT = 4_000_000  # bytes


class Ended(NamedTuple):
    status: int
    out: str
    err: str


def program(command: str) -> list[str]:
    """A command line as words, the first an absolute path. No shell reads it."""
    try:
        first, *rest = _words(command)
    except ValueError:
        raise UnpaidError(f"Set `command` under [model] to a command line; {command!r} is not one.") from None
    found = shutil.which(os.path.expanduser(first))  # noqa: PTH111 (Path would drop a leading "./")
    if not found:
        raise UnpaidError(f"The command `{first}` was not found. Install it, or change [model] in config.toml.")
    return [str(Path(found).absolute()), *rest]


def run(
    words: Sequence[str], prompt: str, timeout: float, folder: Path | None = None, env: Mapping[str, str] | None = None
) -> Ended:
    """How the program ends when given the prompt on its standard input."""
    name = Path(words[0]).name
    # Files, not pipes: a child that the program leaves behind cannot hold them open against us.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(prompt.encode("utf-8", "replace"))
        given.seek(0)
        with _ending_in_order() as started:
            try:
                child = subprocess.Popen(
                    words, stdin=given, stdout=out, stderr=err, cwd=folder, env=env, start_new_session=True
                )
            except OSError as error:
                raise UnpaidError(f"`{name}` could not be started: {error.strerror}.") from None
            try:
                started()
                status = child.wait(timeout)
            except subprocess.TimeoutExpired:
                raise ModelError(f"`{name}` gave no answer in {timeout:g} seconds (`timeout` under [model]).") from None
            finally:
                _end_group(child)
        return Ended(status, _text(out), _text(err))


def _words(command: str) -> list[str]:
    if os.name == "posix":
        return shlex.split(command)
    return [word.strip('"') for word in shlex.split(command, posix=False)]  # which keeps backslashes, and quotes too


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_LONGEST_OUTPUT).decode("utf-8-sig", "replace").strip()


def _end_group(child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        child.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


@contextmanager
def _ending_in_order() -> Iterator[Callable[[], None]]:
    """The child has a session of its own, so a signal that ends us would not reach it unless we unwind first.

    A signal waits until the yielded function is called: unwinding from inside `Popen` would lose the child.
    """
    received: list[int] = []
    may_unwind = False

    def handle(number: int, _frame: object) -> None:
        received.append(number)
        if may_unwind:
            sys.exit(128 + number)

    def started() -> None:
        nonlocal may_unwind
        may_unwind = True
        if received:
            sys.exit(128 + received[0])

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [number for number in numbers if may_handle and signal.getsignal(number) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, handle)
    try:
        yield started
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        started()  # where the child could not be started
