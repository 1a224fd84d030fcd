"""A quick slice of benchmarks/reliability/. .ci/checks/reliability runs more of it."""

import re
import sqlite3
from contextlib import closing

import pytest

from benchmarks.reliability import fuzz, pumps
from carryforward.entries import front_matter
from carryforward.errors import InvalidError, UnreadableError
from carryforward.hook import events
from carryforward.transcripts import reading


@pytest.mark.parametrize("target", fuzz.TARGETS, ids=lambda target: target.__name__)
def test_spoiled_input_is_read_or_refused_and_never_crashes(tmp_path, target):
    fuzzer = fuzz.Fuzzer(tmp_path, seed=1)
    target(fuzzer, fuzz.TARGETS[target] // 5)
    assert fuzzer.crashes == {}


def test_the_fuzzer_notices_a_crash(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "decode", lambda data, **_: data.decode("utf-8"))
    fuzzer = fuzz.Fuzzer(tmp_path, seed=1)
    fuzzer.readers(100)
    assert any(kind.startswith("UnicodeDecodeError") for kind in fuzzer.crashes)


def test_a_patterns_own_repeats_give_the_texts_that_it_backtracks_on():
    texts = list(pumps.texts(re.compile(r"<!--.*?-->"), 100))
    assert any(text.count("<!--") >= 20 and "-->" not in text for text in texts)


@pytest.mark.parametrize("head", ['key: "\\UFFFFFFFF"', "%YAML 9.9\nkey: a.b"])
def test_yaml_that_the_library_trips_over_is_refused(head):
    with pytest.raises(InvalidError, match="not YAML"):
        front_matter.split(f"---\n{head}\n---\nUse pnpm.\n")


@pytest.mark.parametrize("field", ["cwd", "transcript_path"])
@pytest.mark.parametrize("path", ["a\0b", "\udfff", "9" * 5000], ids=["zero", "surrogate", "long"])
def test_a_payload_with_an_impossible_path_queues_nothing(home, field, path):
    assert events.respond("claude", {"hook_event_name": "Stop", "session_id": "s", field: path}, str(home)) == {}
    assert not home.exists()


def test_a_database_whose_schema_is_not_text_is_refused(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "opencode.db")) as database:
        database.execute("CREATE TABLE session (id)")
    path.write_bytes(path.read_bytes().replace(b"TABLE", b"TAB\xa6E"))
    with pytest.raises(UnreadableError):
        list(reading.documents(path))
