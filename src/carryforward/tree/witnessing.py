"""Signs that an agent, and not the person, changed a file of the tree."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from carryforward.agents import claude
from carryforward.entries import ledger
from carryforward.entries.entry import Ref
from carryforward.entries.history import UNDATED
from carryforward.entries.steps import Step
from carryforward.entries.writes import Witnessed
from carryforward.errors import UnreadableError
from carryforward.hook import disk
from carryforward.hook.jobs import ENDED_TURNS, TURNS
from carryforward.hook.shapes import Job
from carryforward.kinds import Authority
from carryforward.project import recording
from carryforward.project.workspace import Workspace
from carryforward.records.session import Call
from carryforward.store import journal
from carryforward.text import squash
from carryforward.transcripts import reading
from carryforward.transcripts.reading import Document

# A turn that was interrupted never ends. Once its transcript has been still for this long, nothing is at work.
_SILENCE = 600
_KEPT_SECONDS = 7 * 24 * 3600
_LONGEST_CALL = timedelta(minutes=2)
_LONGEST_TEXT = 100_000
_OWN_SESSION = "CLAUDE_CODE_SESSION_ID"  # tells apart two sessions that are at work at once
_ASKS_THE_WAY = "carry path"
_TREE_FILE = re.compile(r"INDEX\.md|CARRY_HOME|carryforward/projects")
_ONLY_READS = re.compile(r"\s*(?:cat|ls|head|tail|grep|rg|tree|wc|carry)\b[^>;&|]*")


class AgentTurn(Struct):
    session: str
    is_suspect: bool  # its transcript shows a write, or cannot be read


def at_work(space: Workspace, moment: float) -> str | None:
    """The session that was in the middle of a turn at that moment, by what its hooks have noted."""
    return next((job["session"] for job in _turns_at(space, moment)), None)


def during(space: Workspace, saved: float, steps: Sequence[Step]) -> AgentTurn | None:
    """The turn that may have made an edit. None once all that were going on have ended, and show no write."""
    signs = [sign for step in steps for sign in ledger.new_words(step)]
    running = None
    for job in _turns_at(space, saved):
        calls, is_over = _calls_of(job), _end(job) < time.time()
        if (calls is None and is_over) or any(_may_have_written(*call, space, signs) for call in calls or ()):
            return AgentTurn(job["session"], is_suspect=True)
        running = running or (None if is_over else AgentTurn(job["session"], is_suspect=False))
    return running


def _may_show(space: Workspace, data: bytes) -> bool:
    """Whether a call in this text could have changed the tree."""
    return space.tree.name.encode() in data or _ASKS_THE_WAY.encode() in data


def note_calls(connection: Connection, space: Workspace, name: str, document: Document) -> None:
    """Journals the transcript's tool calls that changed the tree. The edits that they made then wait for review."""
    if not _may_show(space, document.data):
        return
    known = {call.ref for call in journal.read(connection, space.project, Witnessed).of(Witnessed)}
    events = document.session.events
    for event, following in zip(events, [*events[1:], None], strict=True):
        ref = str(Ref(name, event.line))
        if event.call and ref not in known and (words := _words(event.call, space)):
            wrote, removed = words
            began = event.time or UNDATED
            ended = min(following.time, began + _LONGEST_CALL) if following and following.time else began
            recording.record(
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
        and _may_show(space, call.command.encode("utf-8", "replace"))
        and not _ONLY_READS.fullmatch(call.command)
    ):
        return call.command, ""
    return None


def _may_have_written(call: Call, logged: str, space: Workspace, signs: list[str]) -> bool:
    """A script need not name the tree, but the words have to come from somewhere."""
    given = call.command + "".join(edit.new for edit in call.edits)
    if _words(call, space) or (call.shell and _TREE_FILE.search(given) and not _ONLY_READS.fullmatch(given)):
        return True
    seen = squash(given if space.tree.name in given + "".join(call.read) else given + call.output + logged)
    return any(sign in seen for sign in signs)


def _calls_of(job: Job) -> list[tuple[Call, str]] | None:
    """Those of the turn, its subagents' too, each with its lines of the log. None where that cannot be read."""
    path = Path(job["transcript"])
    logs = [path, *claude.subagent_logs(path)]
    try:
        found = [document for log in logs for document in reading.documents(log)]
    except (OSError, ValueError, UnreadableError):
        return None
    if len(found) > len(logs):  # a database of many sessions
        found = [one for one in found if job["session"] in (one.session.id, *one.session.parents)]
    # From the last prompt before the turn began, since the two clocks need not agree.
    began = datetime.fromtimestamp(job.get("began", 0), UTC)
    prompts = [event.time for one in found[:1] for event in one.session.events if event.is_prompt and event.time]
    since = max((moment for moment in prompts if moment <= began), default=UNDATED)
    calls = []
    for document in found:
        lines = document.data.split(b"\n")
        for event in document.session.events:
            if event.call and (event.time or since) >= since:
                calls.append((event.call, b"".join(lines[event.line - 1 : event.end_line]).decode()))
    return calls if any(one.session.events for one in found) else None


def _turns_at(space: Workspace, moment: float) -> list[Job]:
    """That of the session that is asking comes first."""
    turns = (job for job in _turns(space) if job["project"] == space.project.id)
    found = [job for job in turns if job.get("began", 0) <= moment <= _end(job)]
    return sorted(found, key=lambda job: job["session"] != os.environ.get(_OWN_SESSION))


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
