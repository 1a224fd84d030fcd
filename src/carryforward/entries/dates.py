"""Expiry by date, which every read checks. It is apart from the other rules so that a read need not load them."""

from datetime import UTC, date, datetime, time, timedelta

from msgspec.structs import replace

from carryforward.claims.claim import Expiry, On
from carryforward.entries.entry import Entry
from carryforward.kinds import Status


def as_served(entry: Entry, now: datetime) -> Entry:
    """A date can pass between one ingest and the next."""
    for expiry in entry.expires_when if entry.status is Status.ACTIVE else ():
        if expiry.on is On.DATE and (end := end_of(expiry)) <= now:
            return replace(entry, status=Status.ARCHIVED, status_reason=expired(expiry), valid_to=end)
    return entry


def end_of(expiry: Expiry) -> datetime:
    return datetime.combine(date.fromisoformat(expiry.value), time(), UTC) + timedelta(days=1)


def expired(expiry: Expiry) -> str:
    return f"it has expired: {expiry}"
