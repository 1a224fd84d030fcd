import pytest

from carryforward.hook import jobs


@pytest.fixture(autouse=True)
def no_detached_worker(request, monkeypatch):
    """Tests run the worker themselves, so that none has to wait. Those in test_process.py start real ones."""
    if request.path.name != "test_process.py":
        monkeypatch.setattr(jobs.Queue, "start_worker", lambda self: None)
        monkeypatch.setattr(jobs, "_LONGEST_WAIT", 0)
