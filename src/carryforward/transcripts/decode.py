"""Bytes to text, however the file was saved.

A line is what `text.split("\\n")` gives. `splitlines` would also break at U+2028, which occurs inside JSON strings.
"""

import codecs
import re

from carryforward.errors import UnreadableError

SAMPLE = 8192
_PIECE = 1 << 14
# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Files that people hand over by mistake, named so that the error says what to do.
SIGNATURES = {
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
CONTROLS = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
MOST_CONTROLS = 0.03
# What is not UTF-8 was most likely saved by Windows. Bytes that stand for nothing there are replaced too.
FALLBACK = "cp1252"


def decode(data: bytes) -> str:
    """The text with "\\n" line ends and no byte order mark. Raises UnreadableError for a binary file."""
    refuse_binary(data)
    encoding = _wide_encoding(data)
    # A crash can leave the end of a file filled with zeros.
    text = (data.decode(encoding, "replace") if encoding else _narrow_text(data)).rstrip("\0")
    sample = text[:SAMPLE]
    if len(CONTROLS.findall(sample)) > MOST_CONTROLS * len(sample) or (data[:1] == b"\0" and not text):
        raise UnreadableError("a binary file, not text")
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        if "\n" not in text.rstrip():  # a lone carriage return ends a line only where nothing else does
            text = text.replace("\r", "\n")
    return text


def refuse_binary(start: bytes) -> None:
    for signature, kind in SIGNATURES.items():
        if start.startswith(signature):
            raise UnreadableError(f"a binary file ({kind})")


def is_plain(data: bytes) -> bool:
    """Whether it is UTF-8 in which `decode` would change nothing."""
    if data.startswith((*SIGNATURES, codecs.BOM_UTF8)) or data.endswith(b"\0") or _wide_encoding(data):
        return False
    return b"\r" not in data and not CONTROLS.search(data[: 4 * SAMPLE].decode("latin-1")) and _is_utf8(data)


def _is_utf8(data: bytes) -> bool:
    """A piece at a time, so that no string of its whole size is made."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _PIECE):
            decoder.decode(data[start : start + _PIECE], final=start + _PIECE >= len(data))
    except UnicodeDecodeError:
        return False
    return True


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    sample = data[:SAMPLE].rstrip(b"\0")
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 20, 8 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _narrow_text(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Not told that this is the end, the decoder drops a last character that is cut in two.
        text = codecs.getincrementaldecoder("utf-8")("replace").decode(data)
    has_utf8 = not text.replace("\ufffd", "").isascii()
    return text if has_utf8 or "\ufffd" not in text else data.decode(FALLBACK, "replace")
