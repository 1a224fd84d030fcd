"""Every test runs in a scratch home, with none of the caller's agent folders or settings."""

import os

import pytest

from carryforward import Memory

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
