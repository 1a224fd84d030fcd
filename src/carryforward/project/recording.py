"""Checks each write, then makes it."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection

from carryforward.entries.entry import Entry
from carryforward.entries.writes import Write
from carryforward.errors import CarryError
from carryforward.privacy import tombstones
from carryforward.privacy.redaction.redact import redact
from carryforward.privacy.scrubbing import Scrubber
from carryforward.project import entry_rows, permissions
from carryforward.store import access, jobs, journal
from carryforward.store.records import Change
from carryforward.store.rows import Project


class RefusedError(CarryError):
    """A write that breaks a rule. Nothing of it was stored."""


def commit(connection: Connection, project: Project, wanted: Sequence[Entry]) -> None:
    """Makes these the project's entries."""
    ids: set[str] = set()
    for entry in wanted:
        if fault := _fault(entry, ids):
            raise RefusedError(f"Entry {entry.id} was refused: {fault}.")
        ids.add(entry.id)
    entry_rows.replace(connection, project, wanted)


def record(connection: Connection, project: Project, change: Change) -> None:
    """Appends to the journal. Unlike a transcript's, this text has not yet lost its secrets and forgotten words."""
    if caller := access.personal(connection):
        change = permissions.signed(change, caller)
        if not isinstance(change, permissions.TRACES_OF_READING):
            jobs.add(connection, project)  # the caller consolidates at once, unless it dies first
    private = permissions.is_private(connection, project, change)
    if isinstance(change, Write):
        change = msgspec.structs.replace(change, private=private)
    data = Scrubber(tombstones.of(connection, project)).scrub_data(redacted(msgspec.to_builtins(change)))
    journal.append(connection, project, msgspec.convert(data, type(change)), private=private)


def _fault(entry: Entry, taken: set[str]) -> str | None:
    if entry.id in taken:
        return "its id is in use"
    if not entry.text.strip():
        return "it has no text"
    if not entry.provenance or not all(span.quote for span in entry.provenance):
        return "it does not quote its source"
    if not (0 <= entry.salience <= 5 and 0 <= entry.carry_value <= 5):
        return "its scores must be from 0 to 5"
    return None


def redacted(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redacted(item) for item in value]
    return value
