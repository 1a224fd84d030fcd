"""A user with an empty home, whose commands are timed."""

import json
import os
import sys

from benchmarks.speed import process

# As the installed script starts it.
CARRY = [sys.executable, "-c", "import re; from carryforward.cli import main; main()"]


class Machine:
    def __init__(self, scratch, project=None):
        self.scratch, self.home, self.project = scratch, scratch / "home", ["--project", project] if project else []
        self.work = scratch / "work"
        self.work.mkdir()
        self.env = {"HOME": str(scratch), "CARRY_HOME": str(self.home), "PATH": os.defpath}
        self.env["PYTHONPATH"] = os.pathsep.join(sys.path)

    def run(self, *command):
        return process.run(command, self.work, self.env)

    def bare(self):
        """CPU seconds of `python -c pass`."""
        return sorted(self.run(sys.executable, "-c", "pass").cpu for _ in range(9))[4]

    def ingest(self, paths, outcome):
        cost = self.run(*CARRY, "ingest", "--json", *paths, *self.project)
        report = json.loads(cost.printed)
        if not report[outcome] or (outcome == "unchanged" and report["added"] + report["updated"]):
            sys.exit(f"Expected {outcome} transcripts, so the time means nothing: {report}")
        return cost
