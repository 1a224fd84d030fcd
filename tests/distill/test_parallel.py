"""Ingest on several cores gives what ingest on one does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.capture import ingest, preparing
from carryforward.distill import parallel
from carryforward.distill.rules import extractor
from carryforward.store import packing, projects
from tests.rules import MONEY
from tests.transcripts.logs import assistant, claude, user

SCRIPT = """
import sys, threading
from carryforward import Memory
from carryforward.capture import ingest
from carryforward.distill import parallel
print("started")
parallel.workers_for = lambda *_: 2
ingest.reading.documents = None  # so only a worker can read
with Memory("shop") as memory:
    thread = threading.Thread(target=lambda: print(memory.ingest(sys.argv[1]).added))
    thread.start()
    thread.join()
"""


@pytest.fixture
def logs():
    said = {"shop": ["I work at Initech.", MONEY], "blog": ["I prefer short answers."], "wiki": ["Always use yarn."]}
    Path("logs").mkdir()
    for project, prompts in said.items():
        for day, prompt in enumerate(prompts, 1):
            name, place = f"{project}{day}", {"cwd": f"/gone/code/{project}", "timestamp": f"2026-03-0{day}T09:00:00Z"}
            turns = user(prompt, uuid=name, **place), assistant("Understood.", uuid=f"{name}-reply", **place)
            Path("logs", f"{name}.jsonl").write_text(claude(*turns, session=name), encoding="utf-8")
    return Path("logs")


def state(home):
    with Memory(home=home) as memory, memory._space.database.reading() as connection:
        space = memory._space
        trees = {one.name: space.on(one) for one in projects.every(connection) if one != space.project}
        return {name: (one.entries(), (one.tree / "INDEX.md").read_bytes()) for name, one in trees.items()}


def test_workers_give_the_same_report_entries_and_brief(logs, tmp_path, monkeypatch):
    shutil.copy(logs / "shop2.jsonl", logs / "shop2-copy.jsonl")
    (logs / "junk.bin").write_bytes(b"\x89PNG")
    with (logs / "wiki1.jsonl").open("a", encoding="utf-8") as file:
        file.write("{broken\n")
    with Memory(home=tmp_path / "one") as memory:
        expected = memory.ingest(logs)
    assert (expected.added, expected.unchanged, len(expected.problems)) == (4, 1, 2)

    read_here, documents = [], ingest.reading.documents
    monkeypatch.setattr(ingest.reading, "documents", lambda path: read_here.append(path.name) or documents(path))
    monkeypatch.setattr(parallel, "workers_for", lambda *_: 2)
    with Memory(home=tmp_path / "many") as memory:
        assert memory.ingest(logs) == expected
    assert read_here == ["junk.bin"]
    assert state(tmp_path / "many") == state(tmp_path / "one")
    assert b"Initech" in state(tmp_path / "many")["wiki"][1]


def test_a_script_without_a_main_guard_runs_once_and_may_ingest_from_a_thread(logs):
    Path("script.py").write_text(SCRIPT, encoding="utf-8")
    done = subprocess.run([sys.executable, "script.py", logs], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["started", "4"], "")


def attempts(function, tasks, workers):
    with parallel.WorkerPool(workers) as pool:
        return list(pool.attempts(function, tasks))


def test_a_rebuild_on_workers_gives_the_same_entries(logs, monkeypatch):
    with Memory("all") as memory:
        memory.ingest(logs)
        before = memory.entries()
        monkeypatch.setattr(parallel, "workers_for", lambda *_: 2)
        monkeypatch.setattr(preparing, "extract", None)  # so only a worker can
        memory.rebuild()
        assert memory.entries() == before != []


def test_a_workers_digest_of_a_text_that_has_grown_since_is_not_kept(logs, monkeypatch):
    real = extractor._chunks_of

    def outdated(space, transcript):
        return packing.pack(packing.unpack(real(space, transcript).values()).replace(b"use yarn", b"use bower"))

    with Memory("all") as memory:
        memory.ingest(logs)
        before = memory.entries()
        monkeypatch.setattr(parallel, "workers_for", lambda *_: 2)
        monkeypatch.setattr(extractor, "_chunks_of", outdated)
        memory.rebuild()
        assert memory.entries() == before


def test_a_task_that_fails_or_prints_costs_no_other():
    assert attempts(int, ["1", "x", "3"], 2) == [1, None, 3]
    assert attempts(os.system, ["echo noise"] * 3, 1) == [0, None, 0]


def test_a_worker_that_dies_or_cannot_start_leaves_its_tasks_to_the_caller(monkeypatch):
    assert attempts(os._exit, [1, 1, 1], 2) == [None] * 3
    monkeypatch.setattr(sys, "executable", "python-that-is-not-there")
    assert attempts(int, ["1"], 2) == [None]


def test_a_program_that_embeds_python_is_never_started_as_a_worker(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(sys, "executable", "/usr/bin/python3")
    assert [parallel.workers_for(size, 10) for size in (19, 30, 1000)] == [0, 1, 1]
    monkeypatch.setattr(sys, "executable", "/usr/bin/uwsgi")
    assert not parallel.workers_for(1000, 10)
