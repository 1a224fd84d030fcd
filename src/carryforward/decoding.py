"""Bytes to text, however the file was saved.

A line is what `text.split("\\n")` gives. `splitlines` would also break at U+2028, which occurs inside JSON strings.
"""

import codecs
import re
from json import detect_encoding

from carryforward.errors import UnreadableError

SAMPLE = 8192
_PIECE = 1 << 14
# Files that people hand over by mistake, named so that the error says what to do.
_SIGNATURES = {
    b"SQLite format 3\0": "an SQLite database; export the sessions from it first",
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"\x1f\x8b": "a gzip archive; unpack it first",
    b"\xfd7zXZ\0": "an xz archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "a zstd archive; unpack it first",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
}
# Control characters that no text holds. Bell, backspace and escape occur in terminal copies.
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.03


def decode(data: bytes, *, may_be_cut: bool = False) -> str:
    """The text with "\\n" line ends and no byte order mark. Raises UnreadableError for a binary file.

    A log `may_be_cut` in its last character, which is then dropped.
    """
    refuse_binary(data)
    encoding = detect_encoding(data)  # UTF-8, -16 or -32, from the first four bytes
    text = codecs.getincrementaldecoder(encoding)("replace").decode(data, final=not may_be_cut)
    # Detectors such as charset-normalizer do this for a single bad byte too, which garbles every accent in the log.
    if encoding == "utf-8" and "\ufffd" in text and data.decode("utf-8", "ignore").isascii():
        text = data.decode("cp1252", "replace")
    text = text.rstrip("\0").lstrip("\ufeff")  # a crash can leave the end of a file filled with zeros
    if _is_noise(text[:SAMPLE]) or (data[:1] == b"\0" and not text):
        raise UnreadableError("a binary file, not text; if it is text, save it as UTF-8")
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        if "\n" not in text.rstrip():  # a lone carriage return ends a line only where nothing else does
            text = text.replace("\r", "\n")
    return text


def refuse_binary(start: bytes) -> None:
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise UnreadableError(f"a binary file ({kind})")


def _is_noise(sample: str) -> bool:
    return len(_CONTROLS.findall(sample)) > _MOST_CONTROLS * len(sample) or sample.count("\ufffd") > len(sample) / 2


def is_plain(data: bytes) -> bool:
    """Whether `decode` would change nothing. Checked a piece at a time, since a large log as a string is larger yet."""
    if detect_encoding(data) != "utf-8" or data.startswith((*_SIGNATURES,)) or data.endswith(b"\0") or b"\r" in data:
        return False
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _PIECE):
            decoder.decode(data[start : start + _PIECE], final=start + _PIECE >= len(data))
    except UnicodeDecodeError:
        return False
    return not _CONTROLS.search(data[: 4 * SAMPLE].decode("latin-1"))
