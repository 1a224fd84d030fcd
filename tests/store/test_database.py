"""The store's format, and opening it: new, newer, corrupt, and from many processes at once."""

import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from carryforward import CarryError, Memory
from carryforward.store import projects
from carryforward.store.database import FILE, Database
from carryforward.store.schema import REVISION, metadata
from tests.chats import chat

# Waits until all have started, and says whether this process was the one that migrated.
WRITER = """
import sys
from carryforward import Memory
print(flush=True), sys.stdin.read()
with Memory("shop") as memory:
    print(memory.ingest(sys.argv[1]).added, "alembic" in sys.modules)
"""


pytestmark = pytest.mark.both_engines


@pytest.fixture
def database(home, engine):
    home.mkdir()
    with closing(Database(home)) as opened:
        yield opened


def test_the_migrations_give_the_schema(database):
    with database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISION


def test_a_newer_store_is_refused(database, home):
    with database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(CarryError, match="newer carryforward"):
        Memory()


def test_a_corrupt_store_is_named_and_left_as_it_is(carry, home, monkeypatch):
    monkeypatch.delenv("CARRY_DATABASE_URL", raising=False)
    home.mkdir()
    (home / FILE).write_bytes(b"not a database" * 100)
    result = carry("brief")
    assert result.status == 1
    assert f"{home / FILE} cannot be used" in result.err
    assert (home / FILE).read_bytes() == b"not a database" * 100


def test_the_home_is_private(memory, home):
    assert home.stat().st_mode & 0o777 == 0o700


def test_a_failed_write_leaves_nothing(database):
    with pytest.raises(KeyboardInterrupt), database.writing() as connection:
        projects.create(connection, "half")
        raise KeyboardInterrupt
    with database.reading() as connection:
        assert projects.every(connection) == []


def test_a_writer_does_not_block_a_reader(carry, database):
    carry("ingest", chat(1, "Hello."))
    with database.writing() as connection:
        projects.create(connection, "pending")
        assert [row["name"] for row in carry("projects", "--json").json] == ["work"]
        assert carry("brief").status == 0


def test_eight_processes_open_a_new_store_and_write_at_once(carry, home):
    subjects = ["invoice", "avatar", "sitemap", "webhook", "password", "thumbnail", "calendar", "coupon"]
    files = [chat(day, f"From now on, always review every {subject}.") for day, subject in enumerate(subjects)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path], encoding="utf-8", **pipes) for path in files]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
        writer.stdin = None
    assert sorted(writer.communicate() for writer in writers) == [("1 False\n", "")] * 7 + [("1 True\n", "")]
    assert [(row["name"], row["sessions"]) for row in carry("projects", "--json").json] == [("shop", 8)]

    # The last to publish must have seen every write.
    (index,) = home.rglob("INDEX.md")
    raced = index.read_text(encoding="utf-8"), carry("list", "--all", "--project", "shop", "--json").json
    carry("rebuild", "--project", "shop")
    assert raced == (index.read_text(encoding="utf-8"), carry("list", "--all", "--project", "shop", "--json").json)
    assert sum(len(entry["provenance"]) for entry in raced[1]) == 8
