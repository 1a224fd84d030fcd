"""Runs a whole process and says what it cost, its workers included. Linux only."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    cpu: float  # seconds
    wall: float
    memory: float  # MB: the most that all its processes held at once
    printed: str


def run(command, folder, env):
    began, peak, ended = time.perf_counter(), [0], threading.Event()
    process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)

    def watch():
        while not ended.wait(0.05):
            peak[0] = max(peak[0], _resident(process.pid))

    threading.Thread(target=watch).start()
    with process.stdout:
        printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    wall, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
    ended.set()
    if process.returncode not in (0, 3):  # 3: some lines could not be read
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak[0] / 1e6, printed)


def _resident(pid, parent=b""):
    """Bytes, with those of its descendants. Libraries that they share count once for each."""
    total = 0
    with suppress(OSError):
        # Until it has started its own program, a child is its parent's very memory.
        if (command := Path(f"/proc/{pid}/cmdline").read_bytes()) == parent:
            return 0
        total = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_resident(child, command) for child in listing.read_text().split())
    return total
