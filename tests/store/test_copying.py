"""`carry backup`, its restore, and `carry migrate`."""

import os
import sqlite3
import zipfile
from contextlib import closing

import pytest

from carryforward.store import copying
from tests.chats import chat
from tests.hooked import Agent, tell
from tests.stored import stored

PNPM = "From now on, always use pnpm in this repo."
ZURICH = "Never deploy from the Zurich laptop, because it is shared."


def state(carry):
    ref = carry("list", "--json").json[0]["provenance"][0]["ref"]
    reads = (["list", "--all"], ["brief"], ["search", "deploy"], ["show", ref])
    return [carry(*read, "--json").json for read in reads]


@pytest.fixture
def filled(carry, engine):
    carry("ingest", chat(1, PNPM), chat(2, ZURICH))
    assert carry("archive", carry("list", "--json").json[-1]["id"]).status == 0
    return state(carry)


@pytest.mark.both_engines
def test_a_backup_restores_on_a_new_machine(carry, filled, home, tmp_path, monkeypatch):
    (home / "config.toml").write_text("[search]\nsemantic = false\n", encoding="utf-8")
    assert "Copied 2 transcripts" in carry("backup", tmp_path / "b.zip").out
    assert (tmp_path / "b.zip").stat().st_mode & 0o777 == 0o600
    monkeypatch.delenv("CARRY_DATABASE_URL", raising=False)
    monkeypatch.setenv("CARRY_HOME", str(tmp_path / "new"))
    assert carry("backup", "--restore", tmp_path / "b.zip").status == 0
    assert state(carry) == filled
    assert (tmp_path / "new" / "config.toml").read_bytes() == (home / "config.toml").read_bytes()
    assert list((tmp_path / "new").rglob("INDEX.md"))


@pytest.mark.both_engines
def test_a_restore_goes_back_in_time_but_forgets_again(carry, filled, home, tmp_path):
    carry("backup", tmp_path / "b.zip")
    carry("ingest", chat(3, "Always squash commits before merging."))
    assert carry("search", "squash", "--json").json
    assert carry("forget", "Zurich laptop", "--yes").status == 0
    assert "--replace" in carry("backup", "--restore", tmp_path / "b.zip").err
    assert carry("backup", "--restore", tmp_path / "b.zip", "--replace").status == 0
    assert not carry("search", "squash", "--json").json
    assert "Zurich" not in carry("list", "--all").out + carry("search", "deploy laptop").out
    assert not [path for path in home.rglob("*") if path.is_file() and b"Zurich" in path.read_bytes()]
    assert carry("ingest", chat(4, "Always sign the tags."), "--json").json["added"] == 1


@pytest.mark.both_engines
def test_a_damaged_or_newer_backup_changes_nothing(carry, filled, tmp_path):
    carry("backup", good := tmp_path / "b.zip")
    assert "exists" in carry("backup", good).err
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-300])
    assert "not a whole backup" in carry("backup", "--restore", "--replace", tmp_path / "cut.zip").err
    with zipfile.ZipFile(good) as old, zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        with closing(sqlite3.connect(path := old.extract("carry.db", tmp_path))) as connection, connection:
            connection.execute("UPDATE alembic_version SET version_num = '9999'")
        newer.write(path, "carry.db")
    assert "newer carryforward" in carry("backup", "--restore", "--replace", tmp_path / "newer.zip").err
    assert state(carry) == filled


def test_a_copy_that_differs_is_not_kept(carry, filled, tmp_path, monkeypatch):
    trigger = "CREATE TRIGGER lossy BEFORE INSERT ON entries BEGIN SELECT RAISE(IGNORE); END"
    monkeypatch.setattr(copying, "is_empty", lambda connection: bool(connection.exec_driver_sql(trigger)))
    assert "differs" in carry("backup", tmp_path / "b.zip").err
    assert not (tmp_path / "b.zip").exists()


@pytest.mark.postgres
def test_migrate_there_and_back(carry, monkeypatch):
    url = os.environ["CARRY_DATABASE_URL"]
    monkeypatch.delenv("CARRY_DATABASE_URL")
    carry("ingest", chat(1, PNPM), chat(2, ZURICH))
    local = state(carry)
    assert "Set CARRY_DATABASE_URL" in carry("migrate", "postgres").err

    monkeypatch.setenv("CARRY_DATABASE_URL", url)
    assert "read back, and match" in carry("migrate", "postgres").out
    assert state(carry) == local
    assert carry("ingest", chat(3, "Always squash commits before merging."), "--json").json["added"] == 1
    grown = state(carry)
    assert "--replace" in carry("migrate", "sqlite").err
    assert carry("migrate", "sqlite", "--replace").status == 0

    monkeypatch.delenv("CARRY_DATABASE_URL")
    assert state(carry) == grown != local


@pytest.mark.postgres
def test_a_forget_reaches_the_file_that_a_migration_left(carry, home, monkeypatch):
    with monkeypatch.context() as local:
        local.delenv("CARRY_DATABASE_URL")
        carry("ingest", chat(1, PNPM), chat(2, ZURICH))
    carry("migrate", "postgres")
    assert "Erased" in carry("forget", "Zurich laptop", "--yes").out
    assert b"zurich" not in stored(home) and b"pnpm" in stored(home)


@pytest.mark.postgres
@pytest.mark.parametrize("first_use", [("list",), ("install", "claude", "--no-plugin")])
def test_the_home_remembers_where_its_rows_are(carry, home, monkeypatch, first_use):
    carry(*first_use)
    monkeypatch.delenv("CARRY_DATABASE_URL")
    tell(ZURICH)
    assert "Zurich" in Agent("next").start() and "Zurich" in carry("search", "laptop").out
    assert not (home / "carry.db").exists()
    assert (home / "connections/database").stat().st_mode & 0o777 == 0o600


@pytest.mark.postgres
def test_a_look_into_another_database_does_not_move_the_home(carry, monkeypatch):
    with monkeypatch.context() as local:
        local.delenv("CARRY_DATABASE_URL")
        carry("ingest", chat(1, PNPM))
    assert not carry("list", "--json").json
    monkeypatch.delenv("CARRY_DATABASE_URL")
    assert "pnpm" in carry("brief").out


@pytest.mark.postgres
def test_a_forget_reaches_the_files_of_another_machine(carry, filled, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CARRY_HOME", str(tmp_path / "other"))
    assert carry("forget", "Zurich laptop", "--yes").status == 0
    monkeypatch.setenv("CARRY_HOME", str(home))
    assert [path for path in home.rglob("*") if path.is_file() and b"Zurich" in path.read_bytes()]
    carry("brief")
    assert not [path for path in home.rglob("*") if path.is_file() and b"Zurich" in path.read_bytes()]
