"""A quick slice of benchmarks/reliability/. .ci/checks/reliability runs more of it."""

import re

import pytest

from benchmarks.reliability import fuzz, pumps
from carryforward.pipeline import reading


@pytest.mark.parametrize("target", fuzz.TARGETS, ids=lambda target: target.__name__)
def test_spoiled_input_is_read_or_refused_and_never_crashes(tmp_path, target):
    fuzzer = fuzz.Fuzzer(tmp_path, seed=1)
    target(fuzzer, fuzz.TARGETS[target] // 5)
    assert fuzzer.crashes == {}


def test_the_fuzzer_notices_a_crash(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "decode", lambda data: data.decode("utf-8"))
    fuzzer = fuzz.Fuzzer(tmp_path, seed=1)
    fuzzer.readers(100)
    assert any(kind.startswith("UnicodeDecodeError") for kind in fuzzer.crashes)


def test_a_patterns_own_repeats_give_the_texts_that_it_backtracks_on():
    texts = list(pumps.texts(re.compile(r"<!--.*?-->"), 100))
    assert any(text.count("<!--") >= 20 and "-->" not in text for text in texts)
