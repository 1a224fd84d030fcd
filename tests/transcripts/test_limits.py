"""Past a limit comes a refusal that names it, and the rest is still read."""

import json
from pathlib import Path

import pytest

from carryforward.transcripts import limits
from tests.chats import chat
from tests.rules import MONEY


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(limits, "MB", 100)
    monkeypatch.setattr(limits, "LONGEST_LINE", 1000)
    monkeypatch.setattr(limits, "LARGEST_FILE", 10_000)


def told(memory, path):
    return [(problem.line, problem.cause) for problem in memory.ingest(path).problems]


def test_a_file_over_the_limit_is_refused(memory, small):
    assert told(memory, chat(1, "x" * 20_000)) == [(None, "the file has 200 MB, and the limit is 100 MB; split it")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_long_lines_are_left_out_and_the_others_keep_their_numbers(memory, small, encoding):
    path = chat(1, "x" * 1500, MONEY, "y" * 1500)
    path.write_text(path.read_text(encoding="utf-8").rstrip(), encoding=encoding)
    cause = "the line has 15 MB, and the limit is 10 MB; it was left out"
    assert told(memory, path) == [(1, cause), (3, cause)]
    assert memory.entries()[0].provenance[0].ref.endswith("#L2")


def test_a_line_at_the_limit_stays(small):
    data = b"a\n" + b"x" * 1000 + b"\n" + b"y" * 1000
    assert limits.without_long_lines(data) == (data, [])
    assert limits.without_long_lines(data + b"y")[0] == data[:-1000]


def test_only_a_json_document_may_be_one_long_line(memory, small):
    Path("all.json").write_text(json.dumps([{"role": "user", "content": MONEY}] * 20), encoding="utf-8")
    Path("all.txt").write_text("x" * 1500 + "\n", encoding="utf-8")
    assert told(memory, "all.json") == []
    assert told(memory, "all.txt") == [(1, "the line has 15 MB, and the limit is 10 MB")]


@pytest.mark.parametrize("layout", ["{}\n{}\n", "[{},\n{}]"])
@pytest.mark.parametrize(("depth", "lines"), [(500, []), (1_000_000, [2])])
def test_nesting(memory, layout, depth, lines):
    deep = f'{{"role": "user", "content": "Hello.", "extra": {"[" * depth}{"]" * depth}}}'
    Path("deep.json").write_text(layout.format(json.dumps({"role": "user", "content": MONEY}), deep), encoding="utf-8")
    problems = told(memory, "deep.json")
    assert [line for line, cause in problems if "500 levels" in cause] == [line for line, _ in problems] == lines
    assert len(memory.entries()) == 1
