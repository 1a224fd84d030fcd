"""Logs that an agent has packed with zstd, as Codex does with a rollout that lies idle."""

from contextlib import suppress
from typing import BinaryIO

from cramjam import DecompressionError, zstd

from carryforward.errors import UnreadableError

_SUFFIX = ".zst"
_FRAME = b"\x28\xb5\x2f\xfd"
_SKIPPED_FRAME = b"\x2a\x4d\x18"  # after any byte from 0x50 to 0x5f; parallel packers begin with one
_OPENING = 2**18
_USUAL_RATIO = 8
_NO_ROOM = "failed to write whole buffer"


def is_packed(start: bytes) -> bool:
    return start.startswith(_FRAME) or (start[1:4] == _SKIPPED_FRAME and start[0] >> 4 == 5)


def plain_name(name: str) -> str:
    """What the file was called before it was packed, and will be again when its session is resumed."""
    return name.removesuffix(_SUFFIX)


def unpack(data: bytes, most: int) -> bytes | None:
    """All of its frames, or None if they hold more than `most` bytes. Raises UnreadableError."""
    # A frame need not state its size, and may state a false one. So it gets a bounded room, and then a larger one.
    size = _USUAL_RATIO * len(data)
    while True:
        room = bytearray(min(size, most))
        try:
            return bytes(memoryview(room)[: zstd.decompress_into(data, room)])
        except DecompressionError as error:
            if str(error) != _NO_ROOM:
                raise UnreadableError(f"a zstd file that is cut short or damaged ({error})") from None
        if size >= most:
            return None
        del room
        size *= 4


def opening(file: BinaryIO) -> bytes:
    """The start of what it holds, as far as that can be unpacked."""
    room = bytearray(_OPENING)
    with suppress(DecompressionError):
        zstd.decompress_into(file.read(2 * _OPENING), room)
    return bytes(room).rstrip(b"\0")
