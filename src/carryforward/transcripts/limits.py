"""How large a file and a line may be. Both are checked before the text is looked at."""

import re

from carryforward.errors import UnreadableError
from carryforward.records.session import Problem
from carryforward.transcripts import packed

MB = 2**20
LARGEST_FILE = 2048 * MB
LONGEST_LINE = 64 * MB
_OPENS_JSON = re.compile(rb"\s{0,1000}[\[{]")


def check_file(size: int) -> None:
    if size > LARGEST_FILE:
        raise UnreadableError(f"the file has {size // MB:,} MB, and the limit is {LARGEST_FILE // MB:,} MB; split it")


def unpacked(data: bytes) -> bytes:
    if (whole := packed.unpack(data, LARGEST_FILE)) is None:
        raise UnreadableError(f"unpacked, the file has more than the limit of {LARGEST_FILE // MB:,} MB; split it")
    return whole


def without_long_lines(data: bytes) -> tuple[bytes, list[Problem]]:
    """Each line over the limit is left empty, so the others keep their numbers. A JSON document may be one line."""
    kept, problems = [], []
    done = start = 0
    while start + LONGEST_LINE < len(data):
        if (last := data.rfind(b"\n", start, start + LONGEST_LINE + 1)) >= 0:
            start = last + 1
            continue
        end = data.find(b"\n", start) % (len(data) + 1)
        cause = f"the line has {(end - start) // MB:,} MB, and the limit is {LONGEST_LINE // MB} MB"
        if not start and not data[end:].strip():
            if _OPENS_JSON.match(data):
                break
            raise UnreadableError(cause, line=1)
        problems.append(Problem(f"{cause}; it was left out", data.count(b"\n", 0, start) + 1))
        kept.append(data[done:start])
        done = start = end
    return b"".join([*kept, data[done:]]) if problems else data, problems
