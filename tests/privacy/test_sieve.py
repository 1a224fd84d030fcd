"""What makes a search for forgotten words quick must never make it miss them."""

import subprocess
import sys
from datetime import UTC, datetime

import msgspec
import pytest

from carryforward.privacy import sieve, spelling, tombstone_files
from carryforward.privacy.scrubbing import Scrubber, tombstone

NOW = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.fixture(params=["as made", "as stored"])
def scrubber(request, tmp_path):
    def of(*phrases, **local):
        tombstone_files.save(tmp_path, stone := tombstone("", NOW, phrases, **local))
        return Scrubber([stone] if request.param == "as made" else tombstone_files.every(tmp_path), local=True)

    return of


@pytest.mark.parametrize("spelled", ["12 Larch Lane", "12%20L%61rch\u00a0Lane", "12 \x1b[1mLar\u00adch Ｌane"])
def test_a_phrase_is_found_wherever_a_block_ends(scrubber, monkeypatch, spelled):
    scrub, around = scrubber("12 Larch Lane").scrub, "żółw 😀 " * 200
    for size in range(len(around.encode()) - 2, len(around.encode()) + 20):
        monkeypatch.setattr(sieve, "_BLOCK", size)
        assert scrub(f"{around}{spelled} {around}".encode()) == f"{around}[forgotten] {around}".encode()


def test_a_spared_sentence_is_seen_whole_though_it_is_long(scrubber, monkeypatch):
    monkeypatch.setattr(sieve, "_BLOCK", 100)
    longer = "use tabs " + "in every single makefile " * 40
    found = scrubber(local=["use tabs"], spared=[longer])
    assert not found.finds(longer * 6)
    assert found.scrub(f"{longer}. Use tabs.") == f"{longer}. [forgotten]."


def test_only_marks_that_end_a_word_are_left_undecoded():
    for mark in map(chr, range(0x2000, 0x3000)):
        if not sieve._odd_pieces(mark.encode().translate(sieve._TO_PIECES), mark.encode()):
            assert spelling.phrase_words(f"a{mark}b") == ["a", "b"], hex(ord(mark))


def test_the_words_are_not_stored_with_a_tombstone():
    stone = tombstone("", NOW, ["12 Larch Lane"])
    assert stone.traces[0].plain == ["12", "larch", "lane"]
    assert "larch" not in f"{stone!r} {msgspec.json.encode(stone)} {msgspec.to_builtins(stone)}"


def test_scrubbing_needs_no_database():
    code = "import sys, carryforward.privacy.scrubbing, carryforward.privacy.tombstone_files; print(*sys.modules)"
    assert "sqlalchemy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
