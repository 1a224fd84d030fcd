"""Fetches the team's entries, its deliberate changes, and what it has had forgotten."""

import time
from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.entries.entry import Entry
from carryforward.entries.writes import Settled, Write
from carryforward.errors import CarryError
from carryforward.privacy import tombstone_files, tombstones
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import recording, withheld
from carryforward.project.workspace import Workspace
from carryforward.store import derived, journal
from carryforward.store.records import Change
from carryforward.team import fetched, wire
from carryforward.team.client import Client
from carryforward.team.fetched import Fetched
from carryforward.team.messages import News, Record

_POLL_SECONDS = 0.25


def fetch(space: Workspace, client: Client, person: str, last_sent: int, patience: float) -> bool:
    """Whether anything came. It waits a while for the server's worker."""
    with space.database.reading() as connection:
        before = fetched.last(connection, space)
    deadline, pause = time.monotonic() + patience, _POLL_SECONDS
    while (news := client.post("pull", before.position, News)).busy and time.monotonic() + pause < deadline:
        time.sleep(pause)
        pause *= 1.5
    with space.database.writing() as connection:
        if fetched.last(connection, space).position != before.position:  # wiped meanwhile, by forgetting
            return False
        stones = [*tombstones.of(connection, space.project), *tombstones.due(connection, space.home)]
        rows = journal.rows(connection, space.project) if news.records else []
        known = {wire.identity(wire.packed(kind, body)) for _, kind, body in rows if kind in wire.KINDS}
        fresh = [record for record in news.records if wire.identity(record) not in known]
        for change in map(_safe, fresh):
            if isinstance(change, Tombstone):
                if all(change.id != stone.id for stone in stones):
                    tombstone_files.save(space.home, replace(change, project=space.project.name))
            elif change:  # a name marks it as the server's; one from `carry migrate` has none
                recording.record(connection, space.project, replace(change, by=change.by or "the team"))
        entries = before.entries
        if news.entries is not None:
            # The server may not have taken our tombstone.
            ours = [stone for stone in stones if stone.project in ("", space.project.name)]
            entries = [_placed(entry) for entry in news.entries if not _is_forgotten(entry, ours)]
            _drop_withdrawn(connection, space, person, news.writes)
        return derived.put(connection, space.project, Fetched, [Fetched(news.position, entries, last_sent)])


def _drop_withdrawn(connection: Connection, space: Workspace, person: str, kept: Collection[str]) -> None:
    """A teammate's writes that the server no longer shows."""
    for row in journal.since(connection, space.project, 0, [Write.__name__, Settled.__name__]):
        body = wire.packed(row.type, row.body).body
        if body.get("by") not in (None, "", person) and body["id"] not in kept:
            journal.rewrite(connection, row.seq, None)


def _is_forgotten(entry: Entry, stones: list[Tombstone]) -> bool:
    return any(
        withheld.holds(entry, Scrubber([stone], local=not entry.said or entry.said <= stone.time).finds)
        for stone in stones
    )


def _safe(record: Record) -> Change | None:
    """One from a newer version is passed over. Its effect on the entries comes with them."""
    with suppress(CarryError):
        return wire.unpacked(record)
    return None


def _placed(entry: Entry) -> Entry:
    """Its file is written on this machine, so its path is not taken on trust."""
    return entry if wire.is_safe(entry.file) else replace(entry, file="")
