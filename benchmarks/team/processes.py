"""Real `carry serve` and `carry worker` processes, each with a home of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


class Process:
    def __init__(self, folder, name, url, *arguments):
        self.home, self.log = Path(folder, name), Path(folder, f"{name}.log")
        self.home.mkdir()
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
        self._environment = kept | {"HOME": str(self.home), "CARRY_HOME": str(self.home), "CARRY_DATABASE_URL": url}
        self._environment["CARRY_SERVER_REQUESTS_PER_MINUTE"] = "1000000"
        self._command = [sys.executable, "-m", "carryforward", *arguments]
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, cwd=self.home, stderr=log)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def events(self):
        lines = self.log.read_text(encoding="utf-8").split("\n")[:-1]
        return [json.loads(line) if line.startswith("{") else {"event": "text", "text": line} for line in lines]

    def ready(self):
        """Its first line of log, which for a replica has the port."""
        while not (lines := self.events()):
            if self.process.poll() is not None:
                break
            time.sleep(0.1)
        if not lines or lines[0]["event"] == "text":
            sys.exit(f"{self.home.name} did not start: {lines}")
        return lines[0]

    def cpu_seconds(self):
        """Linux only, as is `megabytes`."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        return int(status.partition("VmHWM:")[2].split()[0]) // 1024
