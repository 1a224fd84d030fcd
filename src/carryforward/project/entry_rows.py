"""Entry rows. Only `recording.commit` writes them."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select

from carryforward.claims.claim import Scope
from carryforward.entries.entry import Entry
from carryforward.store import access, changes
from carryforward.store.rows import Project
from carryforward.store.schema import entries

_DECODER = msgspec.json.Decoder(Entry)


def every(connection: Connection, project: Project) -> list[Entry]:
    """Highest carry value first."""
    query = select(entries.c.body).where(entries.c.project == project.id, access.visible_entries(connection))
    found = [_DECODER.decode(body) for body in connection.scalars(query)]
    return sorted(found, key=lambda entry: (-entry.carry_value, entry.id))


def any_private(connection: Connection, project: Project, ids: Sequence[str]) -> bool:
    query = select(entries.c.id).where(entries.c.project == project.id, entries.c.id.in_(ids))
    return connection.scalar(query.where(entries.c.owner.is_not(None)).limit(1)) is not None


def replace(connection: Connection, project: Project, wanted: Sequence[Entry]) -> None:
    """Makes the rows equal to `wanted`, touching and logging only those that differ."""
    ours = entries.c.project == project.id
    stored = {row.id: row.body for row in connection.execute(select(entries.c.id, entries.c.body).where(ours))}
    rows = {entry.id: _row(project, entry) for entry in wanted}
    outdated = {name for name, body in stored.items() if name not in rows or rows[name]["body"] != body}
    fresh = {name for name in rows if name in outdated or name not in stored}
    if outdated:
        removal = delete(entries).where(ours, entries.c.id == bindparam("name"))
        connection.execute(removal, [{"name": name} for name in outdated])
    if fresh:
        connection.execute(insert(entries), [rows[name] for name in sorted(fresh)])
    changes.log(connection, project, changes.ENTRY, sorted(outdated | fresh))


def _row(project: Project, entry: Entry) -> dict[str, str | None]:
    body = msgspec.json.encode(entry).decode()
    # What was said of the person before the memory was shared is nobody's among the team.
    owner = "" if entry.owner is None and entry.scope is Scope.USER else entry.owner
    return {"project": project.id, "id": entry.id, "key": entry.key, "owner": owner, "body": body}
