"""What the end of a turn costs, workers included: python -m benchmarks.speed.turns [--megabytes N] [--sessions N]

The turns are made up, with the calls and replies of a usual one. Exits with 1 if a ratio is over its limit. Linux only.
"""

import argparse
import ctypes
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from benchmarks.speed import history
from benchmarks.speed.formats import ClaudeCode
from benchmarks.speed.machine import CARRY, Machine
from benchmarks.speed.material import Material

MOST_GROWTH, MOST_FOR_A_TURN = 1.3, 20
TURNS = 9
_ADOPT_ORPHANS = 36  # prctl


class Session:
    """Each in a home of its own."""

    def __init__(self, scratch, *, megabytes=0, earlier=0):
        scratch.mkdir()
        self.machine, material = Machine(scratch), Material("shop")
        folder = str(self.machine.work.resolve())
        (scratch / "logs").mkdir()
        for number in range(earlier):
            log = ClaudeCode(material, folder, history.FIRST_DAY + timedelta(hours=number))
            for _ in range(2):
                log.prompt(material.prompt())
                log.reply(material.report())
            (scratch / "logs" / f"{log.id}.jsonl").write_bytes(log.take())
        if earlier:
            self.machine.ingest([scratch / "logs"], "added")
        self.log = ClaudeCode(material, folder, history.FIRST_DAY + timedelta(hours=earlier))
        self.path = scratch / f"{self.log.id}.jsonl"
        self.hook("SessionStart")
        while self.grow() < megabytes * history.MB:
            pass
        self.first = self.hook("Stop")

    def grow(self):
        history.turn(self.log)
        with self.path.open("ab") as file:
            file.write(self.log.take())
            return file.tell()

    def turn(self, number):
        """The same words in each session."""
        self.log.material = Material(f"turn {number}")
        self.grow()
        return self.hook("Stop")

    def hook(self, event):
        """CPU seconds."""
        payload = {"hook_event_name": event, "session_id": self.log.id, "transcript_path": str(self.path)}
        given, before = json.dumps(payload | {"cwd": self.log.folder}).encode(), _used()
        subprocess.run([*CARRY, "hook", "claude"], input=given, env=self.machine.env, capture_output=True, check=True)
        with suppress(ChildProcessError):
            while True:
                os.wait()
        return _used() - before

    def has_all(self):
        self.log.prompt("The last word is quokka.")
        self.grow()
        self.hook("Stop")
        self.path.unlink()
        return "quokka" in self.machine.run(*CARRY, "search", "quokka").printed


def _used():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=60, help="of the long log")
    parser.add_argument("--sessions", type=int, default=2000, help="of the large project")
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)  # so that the detached workers' time can be read
    with tempfile.TemporaryDirectory() as scratch:
        sessions = {
            "a small log": Session(Path(scratch, "small")),
            f"a log of {options.megabytes} MB": Session(Path(scratch, "long"), megabytes=options.megabytes),
            f"a project of {options.sessions:,} sessions": Session(Path(scratch, "large"), earlier=options.sessions),
            "a long log after a forget": (forgot := Session(Path(scratch, "forgot"), megabytes=options.megabytes // 3)),
        }
        forgot.machine.run(*CARRY, "remember", "Send invoices to 12 Larch Lane.")
        forgot.machine.run(*CARRY, "forget", "12 Larch Lane", "--yes")
        costs, bares = {name: [] for name in sessions}, []
        for number in range(TURNS):
            for name, session in sessions.items():
                costs[name].append(session.turn(number))
            bares.append(forgot.machine.bare())  # in each round, since the machine's speed drifts
        bare, ends = statistics.median(bares), {}
        for name, session in sessions.items():
            ends[name] = session.hook("PreCompact")
        if not sessions["a small log"].has_all():
            sys.exit("A turn did not reach the archive, so the times mean nothing.")
    small, *others = medians = [statistics.median(found) for found in costs.values()]
    for (name, found), cpu in zip(costs.items(), medians, strict=True):
        ratios = f"{cpu / small:.2f}x the small, {cpu / bare:.1f}x python -c pass"
        print(f"{name:30} {cpu:.2f} s, {ratios}; the dearest {max(found):.2f} s; a whole capture {ends[name]:.2f} s")
    sys.exit(small > MOST_FOR_A_TURN * bare or max(others) > MOST_GROWTH * small)


if __name__ == "__main__":
    main()
