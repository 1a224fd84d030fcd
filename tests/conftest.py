"""Every test runs in a scratch home, with none of the caller's agent folders or settings."""

import json
import os
from dataclasses import dataclass

import pytest

from carryforward import Memory
from carryforward.cli.app import run

KEPT_VARIABLES = {"PATH", "SYSTEMROOT", "TMPDIR", "PYTEST_CURRENT_TEST", "CI"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, request):
    """CARRY_HOME. The test starts in an empty folder beside it."""
    for name in os.environ.keys() - KEPT_VARIABLES:
        monkeypatch.delenv(name)
    for name in ("user", "work"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "user"))
    monkeypatch.setenv("CARRY_HOME", str(tmp_path / "carry"))
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath / "src"))
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "carry"


@pytest.fixture
def memory(home):
    with Memory(project="shop", home=home) as opened:
        yield opened


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def carry(capsys, monkeypatch):
    """Runs the command line in this process: `carry("list", "--json").json`. A bug raises, with its traceback."""

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    monkeypatch.setenv("CARRY_DEBUG", "1")
    return call
