"""Signs that an agent, and not the person, changed a file of the tree."""

import os
import re
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection

from carryforward.gate import writes
from carryforward.hook import disk
from carryforward.hook.jobs import ENDED_TURNS, TURNS
from carryforward.hook.shapes import Job
from carryforward.pipeline.reading import Document
from carryforward.pipeline.workspace import Workspace
from carryforward.records.entry import Ref
from carryforward.records.history import UNDATED
from carryforward.records.kinds import Authority
from carryforward.records.session import Call
from carryforward.records.writing import Witnessed
from carryforward.store import journal

# A turn that was interrupted never ends. Once its transcript has been still for this long, nothing is at work.
_SILENCE = 600
_KEPT_SECONDS = 7 * 24 * 3600
_LONGEST_CALL = timedelta(minutes=2)
_LONGEST_TEXT = 100_000
_OWN_SESSION = "CLAUDE_CODE_SESSION_ID"  # tells apart two sessions that are at work at once
_ASKS_THE_WAY = "carry path"
_ONLY_READS = re.compile(r"\s*(?:cat|ls|head|tail|grep|rg|tree|wc|carry)\b[^>;&|]*")


def at_work(space: Workspace, moment: float) -> str | None:
    """The session that was in the middle of a turn at that moment, by what its hooks have noted."""
    turns = (job for job in _turns(space) if job["project"] == space.project.id)
    found = [job["session"] for job in turns if job.get("began", 0) <= moment <= _end(job)]
    own = os.environ.get(_OWN_SESSION)
    return own if own in found else next(iter(found), None)


def may_show(space: Workspace, data: bytes) -> bool:
    """Whether a call in this text could have changed the tree."""
    return space.tree.name.encode() in data or _ASKS_THE_WAY.encode() in data


def note_calls(connection: Connection, space: Workspace, name: str, document: Document) -> None:
    """Journals the transcript's tool calls that changed the tree. The edits that they made then wait for review."""
    if not may_show(space, document.data):
        return
    known = {call.ref for call in journal.read(connection, space.project, Witnessed).of(Witnessed)}
    events = document.session.events
    for event, following in zip(events, [*events[1:], None], strict=True):
        ref = str(Ref(name, event.line))
        if event.call and ref not in known and (words := _words(event.call, space)):
            wrote, removed = words
            began = event.time or UNDATED
            ended = min(following.time, began + _LONGEST_CALL) if following and following.time else began
            writes.record(
                connection,
                space.project,
                Witnessed(
                    time=began,
                    author=Authority.HEARSAY,
                    session=document.session.id,
                    ref=ref,
                    ended=ended,
                    wrote=wrote[:_LONGEST_TEXT],
                    removed=removed[:_LONGEST_TEXT],
                ),
            )


def _words(call: Call, space: Workspace) -> tuple[str, str] | None:
    """What it wrote and what it took out. A command may have done its writing before it failed."""
    if any(space.tree.name in path for path in call.changed) and not call.failed:
        return "\n".join(edit.new for edit in call.edits), "\n".join(edit.old for edit in call.edits)
    if (
        call.shell
        and may_show(space, call.command.encode("utf-8", "replace"))
        and not _ONLY_READS.fullmatch(call.command)
    ):
        return call.command, ""
    return None


def _turns(space: Workspace) -> Iterator[Job]:
    for folder in (TURNS, ENDED_TURNS):
        for path in disk.listed(disk.live(str(space.home), folder)):
            job: Job | None = disk.load(path)
            if job and time.time() - job.get("until", time.time()) > _KEPT_SECONDS:
                disk.remove(path)
            elif job:
                yield job


def _end(job: Job) -> float:
    if "until" in job:
        return job["until"]
    try:
        return max(job.get("began", 0), Path(job["transcript"]).stat().st_mtime) + _SILENCE
    except OSError:
        return job.get("began", 0) + _SILENCE
