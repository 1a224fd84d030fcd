"""The bytes that transcripts are stored as. Making them needs no database, so any process can."""

import zlib
from collections.abc import Iterable

from cramjam import zstd

# Large enough to compress well; small enough that a growing file rewrites little.
CHUNK_BYTES = 4_000_000
LEVEL = 3

Chunks = dict[int, bytes]  # by their first line


def pack(data: bytes, start: int = 0, line: int = 1) -> Chunks:
    """A text in UTF-8, from the line that begins at `start`."""
    packed = {}
    while start < len(data):
        end = data.find(b"\n", start + CHUNK_BYTES) + 1 or len(data)
        packed[line] = bytes(zstd.compress(memoryview(data)[start:end], LEVEL))
        line += data.count(b"\n", start, end) if end < len(data) else 0
        start = end
    return packed


def unpack(chunks: Iterable[bytes]) -> bytes:
    return b"".join(map(zstd.decompress, chunks))


def repack(old: Chunks, data: bytes) -> tuple[int, Chunks]:
    """The line from which the old chunks must go for a new text, and those that take their place."""
    start, lines = 0, sorted(old) or [1]
    for line in lines[:-1]:  # the last may be short, or end within a line
        if not data.startswith(chunk := bytes(zstd.decompress(old[line])), start):
            return line, pack(data, start, line)
        start += len(chunk)
    return lines[-1], pack(data, start, lines[-1])


def growth(chunks: Iterable[bytes], data: bytes) -> int | None:
    """How many more bytes the new text has, or fewer. None unless the one begins with the other."""
    start = 0
    for chunk in map(bytes, map(zstd.decompress, chunks)):
        if not data.startswith(chunk[: len(data) - start], start):
            return None
        if (start := start + len(chunk)) > len(data):
            break
    return len(data) - start


def checksum(chunks: Chunks) -> int:
    return zlib.crc32(b"".join(chunks.values()))
