"""The end of an ordinary turn: the log's new lines go into the archive, and all that is derived from them waits.

It costs the same however long the log and the history are. Whatever is in doubt is left to a whole capture.
"""

import os
import sqlite3
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import msgspec
from msgspec.structs import replace

from carryforward.background import urgency
from carryforward.capture import bookmarks
from carryforward.capture.bookmarks import Bookmark
from carryforward.decoding import is_plain
from carryforward.distill.providers.settings import settings_of
from carryforward.errors import CarryError
from carryforward.hook import disk, later
from carryforward.hook.jobs import TURN, WAITING, Queue
from carryforward.hook.shapes import Job
from carryforward.privacy import private_text, tombstone_files
from carryforward.privacy.redaction.redact import redact_bytes
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.records.session import Session
from carryforward.store import appending, location
from carryforward.transcripts import limits

_LONGEST = 20_000_000  # bytes of one turn


def take_waiting(home: Path) -> list[Job]:
    """Takes from the queue the turns that need no more than this, and gives them."""
    done = []
    for waiting in (Path(path) for path in Queue(str(home)).files() if path.endswith(WAITING)):
        if not (disk.load(str(waiting)) or {}).get("turn"):
            continue
        with suppress(OSError):  # another worker has it
            taken = waiting.replace(waiting.with_suffix(f".{os.getpid()}{TURN}"))
            job: Job = disk.load(str(taken))
            if job and job.get("turn") and _is_enough(home, job):
                done.append(job)
            elif not waiting.exists():
                taken.replace(waiting)
            taken.unlink(missing_ok=True)
    return done


def _is_enough(home: Path, job: Job) -> bool:
    try:
        return _archived(home, job)
    except (OSError, ValueError, sqlite3.Error, CarryError):  # a whole capture says what is wrong
        return False


def _archived(home: Path, job: Job) -> bool:
    path = Path(job["transcript"]).resolve()
    mark = bookmarks.load(home, path)
    if not mark or mark.project != job["project"] or location.url(home) or disk.is_private(str(home), job["session"]):
        return False
    with path.open("rb") as log:
        if bookmarks.sample(log, mark.offset) != mark.sample or len(new := log.read(_LONGEST)) == _LONGEST:
            return False
        # A last line that is half written would be redacted differently once it is whole.
        lines = new[: new.rfind(b"\n") + 1]
        after = replace(mark, offset=mark.offset + len(lines), sample=bookmarks.sample(log, mark.offset + len(lines)))
    if lines != new or not is_plain(lines) or limits.without_long_lines(lines)[1]:
        return False
    lines = redact_bytes(lines)
    reader = import_module(f"carryforward.transcripts.formats.{bookmarks.READERS[mark.format]}")
    session: Session = reader.read(lines.decode())
    if _needs_the_rest(lines, session, mark) or (need := urgency.of(home, job, session)) is urgency.Need.NOW:
        return False
    if need is urgency.Need.FOR_A_SUBAGENT:
        disk.touch(disk.rule_file(str(home), mark.project))
    if (settings := settings_of(home)).review:
        later.put(str(home), mark.project, job["session"], time.time() + settings.idle)
    if not Queue(str(home), mark.project).defer(job):
        return False
    with appending.writing(home / "carry.db", mark.project, mark.name) as archive:
        if archive.revision() != mark.revision:
            return False
        if not (end := archive.append(mark.end, _scrubbed(home, archive, lines)) if lines else mark.end):
            return False
    bookmarks.save(home, path, replace(after, end=end))
    return disk.save(disk.behind_file(str(home), mark.project), time.time())


def _needs_the_rest(lines: bytes, session: Session, mark: Bookmark) -> bool:
    """Private words go from the whole session, another folder may be another project, and the tree is watched."""
    cleanings = private_text.cleanings(lines, private_text.wordings(session))
    if private_text.is_whole_session(lines, session) or next(cleanings, None) is not None:
        return True
    folders = filter(None, [session.cwd, *(folder for _, folder in session.moves)])
    has_moved = any(
        folder != mark.folder and not (mark.folder[-1:] == "/" and f"{folder}/".startswith(mark.folder))
        for folder in folders
    )
    is_another = session.id not in ("", mark.session)
    return has_moved or is_another or bool(session.problems) or mark.tree.encode() in lines or b"carry path" in lines


def _scrubbed(home: Path, archive: appending.Archive, lines: bytes) -> bytes:
    """Within the transaction: a forgetting that begins later finds these lines in the archive."""
    done = [(is_ours, msgspec.json.decode(body, type=Tombstone)) for is_ours, body in archive.tombstones()]
    due = (stone for stone in tombstone_files.every(home) if all(stone.id != other.id for _, other in done))
    ours = [stone for is_ours, stone in done if is_ours or not stone.project]
    ours += [stone for stone in due if stone.project in ("", archive.project_name())]
    return Scrubber(sorted(ours, key=lambda stone: stone.time)).scrub(lines) if ours else lines
