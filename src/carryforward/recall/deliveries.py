"""Moves what the hooks gave each session into the journal, and acts on what the person said of it."""

from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from carryforward.entries.entry import Entry
from carryforward.entries.steps import RULES, Retire
from carryforward.entries.writes import Write
from carryforward.hook import disk, log
from carryforward.hook.jobs import Queue
from carryforward.hook.shapes import LogLine
from carryforward.kinds import Authority
from carryforward.project import lookup, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import cueing
from carryforward.recall.dispute import disputed
from carryforward.records.session import Act, Session, Speaker
from carryforward.store import archive
from carryforward.store.records import Change
from carryforward.store.usage import Delivered, Drawn, Injected

# Seconds. A client may stamp a prompt before it runs the hook that answers it.
_CLOCK_SLACK = 5
_DISPUTED = "you seemed to say, in a session that was given it, that it is wrong"


class Delivery(Struct):
    time: datetime
    client: str
    session: str
    read: str
    triggers: list[str]  # those that fired


def of_entry(space: Workspace, entry: Entry) -> list[Delivery]:
    """Each time that a session was given the entry, newest first."""
    return [
        Delivery(given.time, given.client, given.session, given.read, cueing.fired_triggers(entry, given.items[name]))
        for given in reversed(space.journal(Delivered).of(Delivered))
        for name in given.items.keys() & entry.ids
    ]


def record(space: Workspace, client: str, session: str) -> None:
    session_log = log.Log(str(space.home), session)
    # A hook may have added a line between our last reading and our mark, so the mark says how far we had read.
    done = session_log.last(log.JOURNALED)
    lines = session_log.lines[done["lines"] if done else 0 :]
    fresh = [change for given in lines if (change := _change(given, client, session))]
    if fresh:
        space.record(*fresh)
        session_log.put({"read": log.JOURNALED, "time": space.now().timestamp(), "lines": len(session_log.lines)})


def record_deferred(space: Workspace) -> None:
    for job in filter(None, map(disk.load, Queue(str(space.home), space.project.id).deferred())):
        record(space, job["client"], job["session"])


def _change(given: LogLine, client: str, session: str) -> Change | None:
    time, author = datetime.fromtimestamp(given["time"], UTC), Authority.HEARSAY
    if given["read"] == log.INJECTED:
        return Injected(time=time, author=author, session=session, tokens=given["tokens"])
    if given["read"] == log.DRAWN:
        return Drawn(time=time, author=author, session=session, withheld=given["withheld"])
    if items := {name: tuple(fired) for name, fired in given.get("items", {}).items()}:
        return Delivered(time=time, author=author, client=client, session=session, read=given["read"], items=items)
    return None


def retire_disputed(space: Workspace, session: str) -> bool:
    """Archives each line that the session was given and that the person then called wrong. True if there was one."""
    session_log = log.Log(str(space.home), session)
    since: dict[str, float] = {}
    for given in session_log.lines:
        since = dict.fromkeys(given.get("wording", ()), given["time"]) | since
    with space.database.reading() as connection:
        held = [known for known in archive.every(connection, space.project, session_id=session) if known.live]
    if not since or not held:
        return False
    entries = {name: entry for entry in space.entries() for name in entry.ids if name in since}
    given_at = [(since[name], entry) for name, entry in entries.items()]
    found = [change for known in held for change in _disputes(lookup.transcript(space, known.name).session, given_at)]
    steps = ((step, write.time) for write in space.journal(Write).of(Write) for step in write.steps)
    recorded = {(step.target, time) for step, time in steps if isinstance(step, Retire)}
    fresh = [
        # It is our reading of their words, so it is not journalled as their act, and they can undo it.
        replace(write_log.new(space, [Retire(target=name, reason=_DISPUTED)], RULES), time=time)
        for name, time in dict.fromkeys(found)
        if (name, time) not in recorded
    ]
    space.record(*fresh)
    return bool(fresh)


def _disputes(session: Session, given_at: list[tuple[float, Entry]]) -> list[tuple[str, datetime]]:
    found, before = [], ""
    for event in session.events:
        if event.speaker is Speaker.AGENT and event.act is Act.SAY:
            before = event.text
        elif event.speaker is Speaker.PERSON and event.time:
            given = {entry.id: entry for time, entry in given_at if time <= event.time.timestamp() + _CLOCK_SLACK}
            found += [(entry.id, event.time) for entry in disputed(event.text, before, [*given.values()])]
    return found
