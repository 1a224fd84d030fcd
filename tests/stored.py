"""What a home holds, whatever the product says that it holds."""

import io
import sqlite3
from contextlib import closing

import zstandard

from carryforward.store import database


def stored(home):
    """Every byte in the home, in lower case, with the database's compressed values opened."""
    found = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    with closing(sqlite3.connect(home / database.FILE)) as connection:
        for (table,) in connection.execute("select name from sqlite_master where type = 'table'").fetchall():
            for value in (value for row in connection.execute(f"select * from {table}") for value in row):
                if isinstance(value, bytes) and value.startswith(zstandard.FRAME_HEADER):
                    opened = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(value), read_across_frames=True)
                    found.append(opened.read())
    return b"".join(found).lower()
