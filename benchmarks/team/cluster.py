"""A throwaway PostgreSQL on loopback.

python benchmarks/team/cluster.py COMMAND... runs the command with CARRY_TEST_POSTGRES set to its URL.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, *settings):
        found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True)]
        if not any(found):
            sys.exit("PostgreSQL's pg_ctl is not on the PATH.")
        self.bin = Path(next(filter(None, found))).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="carry-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.port, self.password = free_port(), secrets.token_hex(12)
        self.url = f"postgresql://carry:{self.password}@127.0.0.1:{self.port}/postgres"
        self.settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings]

    def __enter__(self):
        (self.folder / "password").write_text(self.password, encoding="utf-8")
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "carry", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.crash()
        finally:
            shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", " ".join(f"-c {setting}" for setting in self.settings))

    def crash(self):
        """With no checkpoint, so the next start has to recover from the log."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def _run(self, program, *arguments):
        command = [self.bin / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    with Cluster("fsync=off") as cluster:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | {"CARRY_TEST_POSTGRES": cluster.url}).returncode)
