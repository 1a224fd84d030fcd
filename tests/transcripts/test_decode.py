import gzip
import random

import pytest

from carryforward.errors import UnreadableError
from carryforward.transcripts.decode import decode


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("部署 ✓".encode()[:-1], "部署 "),
        ("café ".encode() + b"\xff ok", "café \ufffd ok"),
        ("café – naïve".encode("cp1252"), "café – naïve"),
        ("a\nb".encode("utf-32"), "a\nb"),
        (b"a\rb\r", "a\nb\n"),
        (b"10%\r20%\nb\n", "10%\r20%\nb\n"),
        (b"a\n" + bytes(500), "a\n"),
        (b"\x1b[1mbold\x1b[0m", "\x1b[1mbold\x1b[0m"),
        ("a\u2028b".encode(), "a\u2028b"),
    ],
)
def test_text_is_recovered(data, text):
    assert decode(data) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"{}", mtime=0), "unpack"),
        (b"SQLite format 3\0", "export"),
        (random.Random(1).randbytes(4000), "binary"),
        (bytes(100), "binary"),
    ],
)
def test_a_binary_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        decode(data)
