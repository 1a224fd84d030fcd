"""Runs `carry ui` as a process, and Chromium beside it. Needs Playwright, so `make test` does not import this."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
CARRY = [sys.executable, "-m", "carryforward"]


class Carry:
    """The command line, with a scratch home and none of the caller's settings."""

    def __init__(self, folder, project):
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
        scratch = {"HOME": str(folder), "USERPROFILE": str(folder), "CARRY_HOME": str(folder / "carry")}
        self._how = {"env": kept | scratch | {"PYTHONUTF8": "1"}, "cwd": folder, "encoding": "utf-8"}
        self._project = ["--project", project]

    def __call__(self, *arguments):
        return subprocess.check_output([*CARRY, *map(str, arguments), *self._project], **self._how)

    @contextmanager
    def page(self):
        """Gives its address."""
        with subprocess.Popen([*CARRY, "ui", *self._project], stdout=subprocess.PIPE, **self._how) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.terminate()


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])
