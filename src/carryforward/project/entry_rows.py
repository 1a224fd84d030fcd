"""Entry rows. Only `recording.commit` writes them."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, or_, select

from carryforward.entries.entry import Entry, Sharing
from carryforward.store import access, changes
from carryforward.store.rows import Project
from carryforward.store.schema import entries

_DECODER = msgspec.json.Decoder(Entry)


def every(connection: Connection, project: Project) -> list[Entry]:
    """Highest carry value first."""
    query = select(entries.c.body).where(entries.c.project == project.id, access.visible_entries(connection))
    found = [_DECODER.decode(body) for body in connection.scalars(query)]
    return sorted(found, key=lambda entry: (-entry.carry_value, entry.id))


def for_the_team(connection: Connection, project: Project) -> set[str]:
    """Every id of the entries that teammates have, or will have."""
    marks = [entries.c.body.contains(f'"sharing":"{one}"') for one in Sharing if one.is_for_the_team]
    bodies = connection.scalars(select(entries.c.body).where(entries.c.project == project.id, or_(*marks)))
    return {name for body in bodies for name in _DECODER.decode(body).ids}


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
    # Should this store come to serve a team, they get nothing but what was pooled for them.
    owner = None if entry.sharing is Sharing.SHARED else entry.owner or ""
    return {"project": project.id, "id": entry.id, "key": entry.key, "owner": owner, "body": body}
