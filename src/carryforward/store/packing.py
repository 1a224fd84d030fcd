"""The bytes that transcripts and digests are stored as. Making them needs no database, so any process can."""

import zlib
from collections.abc import Iterable, Iterator
from sys import intern

import msgspec
from cramjam import zstd

from carryforward.records.digest import Digest

# Large enough to compress well; small enough that a growing file rewrites little.
CHUNK_CHARACTERS = 4_000_000
_LEVEL = 3
_DIGEST = msgspec.json.Decoder(Digest)

Chunks = dict[int, bytes]  # by their first line


def pack_text(text: str, unless: str = "") -> tuple[Chunks, list[int]]:
    """The chunks that `unless` does not have, and the first lines of those that it has."""
    packed, same, old = {}, [], _chunks(unless)
    for line, chunk in _chunks(text):
        if next(old, None) == (line, chunk):
            same.append(line)
        else:
            packed[line] = bytes(zstd.compress(chunk, _LEVEL))
    return packed, same


def unpack_text(chunks: Iterable[bytes]) -> str:
    return "".join(bytes(zstd.decompress(data)).decode() for data in chunks)


def checksum(chunks: Iterable[bytes]) -> int:
    return zlib.crc32(b"".join(chunks))


def pack_digest(digest: Digest) -> bytes:
    return bytes(zstd.compress(msgspec.json.encode(digest), _LEVEL))


def unpack_digest(data: bytes) -> Digest:
    """A project's digests are all held at once, so the words that they repeat are shared."""
    digest = _DIGEST.decode(bytes(zstd.decompress(data)))
    for turn in digest.turns:
        turn.terms, turn.changed = _shared(turn.terms), _shared(turn.changed)
    for one in digest.statements:
        one.terms, one.files, one.because = _shared(one.terms), _shared(one.files), _shared(one.because)
        one.session, one.salience_reasons = intern(one.session), _shared(one.salience_reasons)
    return digest


def _shared(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(intern, words))


def _chunks(text: str) -> Iterator[tuple[int, bytes]]:
    start, line = 0, 1
    while start < len(text):
        end = text.find("\n", start + CHUNK_CHARACTERS) + 1 or len(text)
        chunk = text[start:end].encode()
        yield line, chunk
        line += chunk.count(b"\n") if end < len(text) else 0
        start = end
