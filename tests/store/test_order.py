"""Locks and transactions: what keeps several writers in order."""

import threading
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import text

from carryforward import CarryError
from carryforward.project import identity
from carryforward.store import changes, postgres, projects
from carryforward.store.access import Access
from carryforward.store.database import Database


@pytest.fixture
def database(home, engine):
    home.mkdir()
    with closing(Database(home)) as opened:
        yield opened


@contextmanager
def meanwhile(work):
    """Gives an event that is set when the work, in another thread, is done."""
    done = threading.Event()
    thread = threading.Thread(target=lambda: (work(), done.set()))
    thread.start()
    yield done
    thread.join()
    assert done.is_set()


def log(database, project, name):
    with database.writing() as connection:
        changes.log(connection, project, changes.ENTRY, [name])


def logged(database, project):
    with database.reading() as connection:
        return [name for _, _, name in changes.since(connection, project, 0)]


@pytest.mark.both_engines
def test_a_later_number_never_commits_before_an_earlier_one(database):
    project = identity.of_name(database, "shop")
    seated = database.at(Access(project.id))
    slow = seated.writing()
    changes.log(slow.__enter__(), project, changes.ENTRY, ["first"])
    with meanwhile(lambda: log(seated, project, "second")) as done:
        overtook, seen = done.wait(0.2), logged(database, project)
        slow.__exit__(None, None, None)
    assert (overtook, seen) == (False, [])
    assert logged(database, project) == ["first", "second"]


@pytest.mark.both_engines
def test_a_read_is_one_moment(database):
    with database.reading() as connection:
        assert projects.every(connection) == []
        identity.of_name(database, "shop")
        assert projects.every(connection) == []


@pytest.mark.both_engines
def test_a_lock_can_be_taken_twice_and_shuts_others_out(database, home):
    def take():
        with closing(Database(home)) as other, other.lock("shop"):
            pass

    held = database.lock("shop")
    held.__enter__()
    with database.lock("shop"):
        pass
    with meanwhile(take) as done:
        got_in = done.wait(0.2)
        held.__exit__(None, None, None)
    assert not got_in


@pytest.mark.both_engines
def test_names_sort_alike_and_may_hold_a_nul(database):
    with database.writing() as connection:
        for name in ("b", "a-2", "B", "a1", "é", "nul\0"):
            projects.create(connection, name)
        assert [project.name for project in projects.every(connection)] == ["B", "a-2", "a1", "b", "nul\ufffd", "é"]


@pytest.mark.postgres
def test_two_projects_are_written_at_once(database):
    one, other = (identity.of_name(database, name) for name in ("one", "other"))
    with (
        database.at(Access(one.id)).writing(),
        meanwhile(lambda: log(database.at(Access(other.id)), other, "x")) as done,
    ):
        assert done.wait(20)


@pytest.mark.postgres
def test_nothing_is_stored_under_a_lock_that_was_lost(database):
    project = identity.of_name(database, "shop")
    with pytest.raises(CarryError, match="cannot be used"), database.lock("shop"):
        holder = database.backend._thread.holder.scalar(text("SELECT pg_backend_pid()"))
        with database.reading() as connection:
            connection.execute(text("SELECT pg_terminate_backend(:pid, 20000)"), {"pid": holder})
        log(database, project, "stale")
    assert logged(database, project) == []
    with database.lock("shop"):
        log(database, project, "fresh")
    assert logged(database, project) == ["fresh"]


@pytest.mark.parametrize("url", ["mysql://me:hunter2@db/x", "hunter2", "postgresql://me:hunter2@127.0.0.1:port/x"])
def test_a_bad_url_is_explained_without_its_password(carry, monkeypatch, url):
    monkeypatch.setenv("CARRY_DATABASE_URL", url)
    result = carry("brief")
    assert result.status == 1
    assert "must look like postgresql://" in result.err
    assert "hunter2" not in result.err


@pytest.mark.postgres
def test_a_connection_that_died_while_idle_is_replaced(database, home, monkeypatch):
    monkeypatch.setattr(postgres, "_TRUSTED_SECONDS", -1)
    with database.reading() as one, database.reading() as two:
        idle = [connection.scalar(text("SELECT pg_backend_pid()")) for connection in (one, two)]
    with closing(Database(home)) as other, other.reading() as connection:
        for pid in idle:
            connection.execute(text("SELECT pg_terminate_backend(:pid, 20000)"), {"pid": pid})
    assert identity.of_name(database, "shop").name == "shop"
