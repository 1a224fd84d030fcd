import pytest

from carryforward.hook import jobs
from tests.hooked import work


@pytest.fixture
def space(memory):
    return memory._space


@pytest.fixture(autouse=True)
def worker_at_hand(monkeypatch):
    """The worker runs in this process, when a hook waits for it."""
    monkeypatch.setattr(jobs.Queue, "wait", lambda self: work())
