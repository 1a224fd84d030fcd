"""The index follows the store, and comes back from anything that happens to its files."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from carryforward.recall import finding
from carryforward.recall.index import indexing
from carryforward.recall.index.writer import IndexWriter
from tests.chats import chat
from tests.work import invoice_session, login_session


def found(memory, query):
    return [(hit.ref, hit.text) for hit in memory.search(query, k=50, kind="person") if query in hit.text]


def test_ingest_builds_no_index_and_each_read_catches_up(memory):
    memory.ingest([chat(1, "The walrus importer is slow.")])
    assert not indexing.folder(memory._space).exists()
    assert len(found(memory, "walrus")) == 1
    memory.ingest([chat(1, "The walrus importer is slow.", "So is the walrus exporter."), chat(2, "A walrus again.")])
    assert len(found(memory, "walrus")) == 3


def test_a_rewritten_transcript_replaces_its_passages(memory):
    memory.ingest([chat(1, "Start here.", "The walrus importer is slow.")])
    assert found(memory, "walrus")
    memory.ingest([chat(1, "Start here.", "The penguin importer is slow.")])
    assert found(memory, "penguin")
    assert not found(memory, "walrus")


def claude_log(name, *turns):
    path = Path(f"{name}.jsonl").absolute()
    lines = [
        {
            "type": "user",
            "uuid": uuid,
            "parentUuid": None,
            "sessionId": name,
            "message": {"role": "user", "content": text},
        }
        | {"timestamp": "2026-03-01T09:00:00Z"}
        for uuid, text in turns
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("read_between", [True, False])
def test_a_turn_that_a_fork_repeats_is_indexed_once_and_outlives_its_first_file(memory, read_between):
    shared = ("u1", "The walrus importer is slow.")
    memory.ingest([claude_log("a", shared)])
    if read_between:
        assert found(memory, "walrus")
    memory.ingest([claude_log("b", shared, ("u2", "Look at the penguin importer too."))])
    assert len(found(memory, "walrus")) == len(found(memory, "penguin")) == 1
    memory.ingest([claude_log("a", ("u3", "Something else entirely."))])
    assert len(found(memory, "walrus")) == 1


def overwrite(pattern, data):
    def damage(folder):
        files = list(folder.glob(pattern))
        assert files
        for path in files:
            path.write_bytes(data(path.read_bytes()))

    return damage


DAMAGE = {
    "deleted": shutil.rmtree,
    "one shelf deleted": lambda folder: shutil.rmtree(folder / "talk"),
    "state garbled": overwrite("state.json", lambda old: b"\xff{"),
    "another version": overwrite("state.json", lambda old: b'{"version": "0", "seq": 1}'),
    "ahead of the store": overwrite("state.json", lambda old: json.dumps(json.loads(old) | {"seq": 999}).encode()),
    "manifest garbled": overwrite("*/meta.json", lambda old: b"[]"),
    "postings cut short": overwrite("*/*.idx", lambda old: old[: len(old) // 2]),
    "terms overwritten": overwrite("*/*.term", lambda old: b"\x07" * (len(old) // 2) + old[len(old) // 2 :]),
    "postings zeroed": overwrite("*/*.idx", lambda old: bytes(len(old) // 2) + old[len(old) // 2 :]),
    "documents overwritten": overwrite("*/*.store", lambda old: b"\xff" * (len(old) // 2) + old[len(old) // 2 :]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_rebuilds_itself(memory, damage):
    memory.ingest([invoice_session(), login_session()])
    before = found(memory, "export")
    DAMAGE[damage](indexing.folder(memory._space))
    assert found(memory, "export") == before != []
    assert finding.index_health(memory._space)[0]


def test_an_update_that_was_killed_is_done_again_without_doubles(memory, monkeypatch):
    memory.ingest([chat(1, "The walrus importer is slow.")])
    found(memory, "walrus")
    memory.ingest([chat(2, "The walrus exporter is slow too.")])

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(IndexWriter, "followed", killed)
        found(memory, "walrus")
    assert len(found(memory, "walrus")) == 2


def test_several_processes_can_be_the_first_to_search(memory):
    memory.ingest([chat(day, f"The walrus importer failed {day} times.") for day in range(5)])
    script = "from carryforward import Memory; print(len(Memory('shop').search('walrus', kind='person')))"
    started = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in range(3)]
    assert [process.communicate()[0].strip() for process in started] == [b"5"] * 3
