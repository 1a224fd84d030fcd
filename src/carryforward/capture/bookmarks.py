"""How far a growing log has been archived, so that a turn reads only its new end."""

import zlib
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from carryforward import __version__
from carryforward.hook import disk
from carryforward.store.appending import End

# The logs whose new lines can be read without the earlier ones, each with its reader's module.
READERS = {"claude-code": "claude_code", "codex": "codex", "copilot-cli": "copilot_cli"}
FOLDER = "bookmarks"
_SAMPLE = 4096  # bytes


class Bookmark(Struct, kw_only=True):
    version: str = __version__
    revision: str  # of the store
    project: str
    name: str  # of the transcript
    session: str  # a log may go on under another id, which is another transcript
    format: str
    folder: str  # in which the session began, with all below it if it is a repository
    tree: str  # the name of the project's tree
    offset: int
    sample: int
    end: End


def sample(log: BinaryIO, offset: int) -> int:
    """Of the start, and of what comes before the offset. A log that was written anew differs there."""
    log.seek(0)
    start = log.read(min(_SAMPLE, offset))
    log.seek(max(0, offset - _SAMPLE))
    return zlib.crc32(start + log.read(min(_SAMPLE, offset)))


def path(home: Path, log: Path) -> str:
    return disk.live(str(home), FOLDER, f"{zlib.crc32(bytes(log)):08x}-{disk.file_name(log.stem)}")


def load(home: Path, log: Path) -> Bookmark | None:
    try:
        found = msgspec.json.decode(disk.read(path(home, log)), type=Bookmark)
    except ValueError:
        return None
    return found if found.version == __version__ else None


def save(home: Path, log: Path, mark: Bookmark) -> None:
    disk.save(path(home, log), msgspec.to_builtins(mark))
