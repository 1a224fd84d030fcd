"""Copies a whole store into another, of either engine, and checks the copy before it is committed."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Table, delete, func, insert, select, text

from carryforward.errors import CarryError
from carryforward.store.database import Database
from carryforward.store.schema import chunks, journal, metadata, tokens, transcripts

_BATCH, _BATCH_OF_CHUNKS = 500, 16


def copy(source: Database, target: Database, *, replace: bool) -> dict[str, int]:
    """All or nothing. Gives the number of rows in each table."""
    with source.reading() as old, target.writing() as new:
        if not replace and not is_empty(new):
            raise CarryError(f"{target} already holds a memory. To overwrite all of it, add --replace.")
        revoked = list(new.scalars(select(tokens.c.id).where(tokens.c.revoked)))
        for table in reversed(metadata.sorted_tables):
            new.execute(delete(table))
        sizes = {table.name: _copy_table(old, new, table) for table in metadata.sorted_tables}
        # An older copy must not bring a revoked token back.
        new.execute(tokens.update().where(tokens.c.id.in_(revoked)).values(revoked=True))
    return sizes


def is_empty(connection: Connection) -> bool:
    """Any command makes a project, so a project alone does not count."""
    return not any(connection.scalar(select(func.count()).select_from(one)) for one in (transcripts, journal, tokens))


def _copy_table(old: Connection, new: Connection, table: Table) -> int:
    sent, arrived, size = hashlib.sha256(), hashlib.sha256(), 0
    for rows in _batches(old, table):
        new.execute(insert(table), [row._asdict() for row in rows])
        sent.update(_as_bytes(rows))
        size += len(rows)
    for rows in _batches(new, table):
        arrived.update(_as_bytes(rows))
    if sent.digest() != arrived.digest():
        raise CarryError(f"The copy of the table {table.name} differs from the original. Nothing was changed.")
    if (serial := table.autoincrement_column) is not None and new.dialect.name == "postgresql":
        # SQLite goes on from the highest number by itself. No number is ever given out twice: indexes rely on it.
        sequence = "pg_get_serial_sequence(:table, :column)"
        highest = new.scalar(select(func.max(serial))) or 0
        statement = text(f"SELECT setval({sequence}, greatest(nextval({sequence}), :highest))")
        new.execute(statement, {"table": table.name, "column": serial.name, "highest": highest})
    return size


def _batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    query = select(table).order_by(*table.primary_key.columns)
    size = _BATCH_OF_CHUNKS if table is chunks else _BATCH
    return connection.execute(query, execution_options={"yield_per": size}).partitions()


def _as_bytes(rows: Sequence[Row[Any]]) -> bytes:
    values = (value if isinstance(value, bytes) else ascii(value).encode() for row in rows for value in row)
    return b"".join(b"%d:%b" % (len(value), value) for value in values)
