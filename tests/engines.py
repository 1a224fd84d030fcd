"""Empty PostgreSQL schemas for tests and benchmarks, in the database that CARRY_TEST_POSTGRES names."""

import os
import uuid
from contextlib import contextmanager

SERVER = os.environ.get("CARRY_TEST_POSTGRES", "")


@contextmanager
def fresh_schema():
    """Gives a value for CARRY_DATABASE_URL."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(SERVER, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
        try:
            yield f"{SERVER}?options=-csearch_path%3D{name}"
        finally:
            connection.execute(f"DROP SCHEMA {name} CASCADE")
