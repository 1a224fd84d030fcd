"""A program in a terminal, as a person runs it."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from machine import LONGEST_RUN, Machine

CODES = re.compile(r"\x1b\[[0-9;?<>]*[a-zA-Z]")


class Terminal:
    def __init__(self, process: subprocess.Popen, end: int) -> None:
        self.process, self._end, self._output = process, end, b""
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def text(self) -> str:
        return CODES.sub("", self._output.decode(errors="replace"))

    def shows(self, words: str) -> None:
        """Without spaces, since a screen is drawn by moving the cursor."""
        self.until(lambda: "".join(words.split()) in "".join(self.text.split()))

    def until(self, happened: Callable[[], object]) -> None:
        deadline = time.monotonic() + LONGEST_RUN / 3
        while not happened():
            assert time.monotonic() < deadline, self.text[-3000:]
            time.sleep(0.1)

    def type(self, line: str) -> None:
        os.write(self._end, line.encode())
        time.sleep(0.5)  # or Enter is taken as part of a paste
        os.write(self._end, b"\r")

    def ends(self) -> None:
        self.until(lambda: self.process.poll() is not None)
        assert self.process.returncode == 0, self.text[-3000:]

    def _listen(self) -> None:
        with suppress(OSError):
            while data := os.read(self._end, 65536):
                self._output += data


@contextmanager
def terminal(machine: Machine, *words: str) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 100, 0, 0))
    streams, env = dict.fromkeys(("stdin", "stdout", "stderr"), theirs), machine.env | {"TERM": "xterm"}
    with subprocess.Popen(words, cwd=machine.repository, env=env, start_new_session=True, **streams) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
