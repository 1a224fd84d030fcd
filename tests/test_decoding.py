import gzip
import random

import pytest

from carryforward.decoding import decode
from carryforward.errors import UnreadableError
from carryforward.repository import instruction_files


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        ("café".encode("cp1252"), "café"),
        ("NESTLÉ® \ufffd".encode(), "NESTLÉ® \ufffd"),
        ("a \ufffd".encode(), "a \ufffd"),
        ("é".encode("utf-16"), "é"),
        ("a 部署".encode("utf-16-be"), "a 部署"),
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("text", ["Done ", "Zoë 部署 "])
def test_a_log_cut_in_a_character_loses_only_that(text, encoding):
    for missing in (1, 2, 3):
        assert decode(f"{text}👍".encode(encoding)[:-missing], may_be_cut=True) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"{}", mtime=0), "unpack"),
        (b"SQLite format 3\0", "export"),
        (random.Random(1).randbytes(4000), "binary"),
        (bytes(100), "binary"),
        (b"\0\0\0\x18ftypmp42isom", "binary"),
    ],
)
def test_a_binary_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        decode(data)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_repositorys_instructions_are_read_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "AGENTS.md").write_bytes("Say café.\r\n".encode(encoding))
    (tmp_path / "CLAUDE.md").write_bytes(b"\x89PNG")
    assert instruction_files(tmp_path) == {"AGENTS.md": "Say café.\n"}
