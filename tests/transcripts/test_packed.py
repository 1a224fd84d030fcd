"""Codex packs a rollout that lies idle, and unpacks it when the session is resumed."""

import os
import tracemalloc
from pathlib import Path

import pytest
import zstandard

from carryforward.agents import history_of
from carryforward.store import archive
from carryforward.transcripts import limits
from tests.rules import MONEY
from tests.transcripts.logs import codex, exchange

MIGRATIONS = "Never edit a merged migration, because production runs each file once."
SKIPPED_FRAME = b"\x50\x2a\x4d\x18\x02\0\0\0ab"


def rollout(*prompts):
    records = [record for prompt in prompts for record in exchange(prompt, "Understood.")]
    return codex(*records, cwd=str(Path.cwd())).encode()


def pack(data):
    return zstandard.ZstdCompressor(write_content_size=False, write_checksum=True).compress(data)


def save(data, suffix=".zst"):
    """Under one name at a time, as Codex has it."""
    folder = Path.home() / ".codex/sessions/2026/03/01"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    path = folder / f"rollout-1.jsonl{suffix}"
    path.write_bytes(data)
    return path


def transcripts(space):
    with space.database.reading() as connection:
        return archive.every(connection, space.project)


@pytest.mark.parametrize(
    ("packer", "suffix"),
    [
        (pack, ".zst"),
        (pack, ""),
        (bytes, ".zst"),
        (lambda data: pack(data[:20]) + pack(data[20:]), ".zst"),
        (lambda data: SKIPPED_FRAME + pack(data), ".zst"),
        (lambda data: pack(data + b"\n" * 100_000), ".zst"),
    ],
)
def test_it_is_found_and_read_by_what_it_holds(memory, tmp_path, packer, suffix):
    path = save(packer(rollout(MONEY)), suffix)
    assert (history_of([Path.cwd()]), history_of([tmp_path / "other"])) == ([path], [])
    assert memory.ingest(path).problems == []
    assert [entry.text for entry in memory.entries()] == [MONEY]


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-1] + bytes([data[-1] ^ 1])])
def test_a_damaged_file_is_found_and_refused(memory, damage):
    path = save(damage(pack(rollout(MONEY, os.urandom(200_000).hex()))))
    assert history_of([Path.cwd()]) == [path]
    [problem] = memory.ingest(path).problems
    assert problem.cause.startswith("a zstd file that is cut short or damaged")


def test_the_limit_holds_for_what_is_unpacked(memory, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", 2 * limits.MB)
    assert len(limits.unpacked(pack(b" " * 2 * limits.MB))) == 2 * limits.MB
    bomb = save(pack(b" " * limits.MB) * 1000)
    tracemalloc.start()
    try:
        [problem] = memory.ingest(bomb).problems
        assert tracemalloc.get_traced_memory()[1] < 100 * limits.MB
    finally:
        tracemalloc.stop()
    assert problem.cause == "unpacked, the file has more than the limit of 2 MB; split it"


@pytest.mark.parametrize("first", [(), (MONEY,)])
def test_a_session_is_one_transcript_under_either_name(memory, space, first):
    assert memory.ingest(save(pack(rollout(*first)))).added == 1
    assert memory.ingest(save(rollout(MONEY, MIGRATIONS), "")).updated == 1
    assert memory.ingest(save(pack(rollout(MONEY, MIGRATIONS)))).unchanged == 1
    assert len(transcripts(space)) == 1
    assert [len(entry.provenance) for entry in memory.entries()] == [1, 1]


def test_a_rewritten_session_replaces_what_it_was_under_the_other_name(memory, space):
    memory.ingest(save(pack(rollout(MONEY, "Run the tests."))))
    assert memory.ingest(save(rollout(MONEY, MIGRATIONS), "")).updated == 1
    assert [one.live for one in transcripts(space)] == [False, True]
