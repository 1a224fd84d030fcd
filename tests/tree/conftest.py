import pytest

from carryforward.hook import jobs


@pytest.fixture
def space(memory):
    return memory._space


@pytest.fixture(autouse=True)
def no_detached_worker(monkeypatch):
    """A hook's worker runs at once, in this process."""
    from tests.agents import work

    monkeypatch.setattr(jobs.Queue, "start_worker", lambda self: work())
