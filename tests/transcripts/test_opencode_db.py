import json
import sqlite3
from contextlib import closing

import pytest

from carryforward.errors import UnreadableError
from carryforward.transcripts import opencode_db
from tests.transcripts.logs import prompts, read, typed

SCHEMA = """
PRAGMA journal_mode = wal;
CREATE TABLE session (id, parent_id, directory, title, time_created);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, data);
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "what? #1.bin"


@pytest.fixture
def running(path):
    """The connection of an OpenCode that is still open."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as database:
        database.executescript(SCHEMA)
        yield database


def say(database, name, text, parent=None):
    database.execute("INSERT INTO session VALUES (?, ?, '/shop', 'Cart', 1772359200000)", (name, parent))
    database.execute("INSERT INTO message VALUES (?, ?, 1, ?)", (f"m{name}", name, json.dumps({"role": "user"})))
    for number, data in enumerate([json.dumps({"type": "text", "text": text}), "{broken"]):
        database.execute("INSERT INTO part VALUES (?, ?, ?, ?)", (number, f"m{name}", name, data))


def test_each_session_becomes_an_export_with_one_message_a_line(running, path):
    say(running, "ses_1", "Use cents.\nAlways.")
    say(running, "ses_2", "Search it.", parent="ses_1")
    exports = dict(opencode_db.split(path))
    main, child = map(read, exports.values())
    assert (list(exports), main.cwd, main.events[0].line) == (["ses_1", "ses_2"], "/shop", 2)
    assert (typed(main), typed(child)) == (["Use cents.\nAlways."], [])
    assert "{broken" in exports["ses_1"]


def test_reading_neither_waits_for_a_writer_nor_holds_one_up(running, path):
    say(running, "ses_1", "Use cents.")
    running.execute("BEGIN IMMEDIATE")
    sessions = opencode_db.split(path)
    assert next(sessions)[0] == "ses_1"
    say(running, "ses_2", "And tax.")
    running.execute("COMMIT")
    assert running.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
    sessions.close()


def test_it_is_known_by_content(running, path, tmp_path):
    assert opencode_db.is_database(path)
    running.execute("DROP TABLE part")
    (tmp_path / "opencode.db").write_bytes(opencode_db.MAGIC + b"rubbish" * 100)
    assert not any(map(opencode_db.is_database, [path, tmp_path / "opencode.db", tmp_path / "none", tmp_path]))
    with pytest.raises(UnreadableError, match="could not be read"):
        list(opencode_db.split(tmp_path / "opencode.db"))


def test_a_headless_run_is_known_as_it_is_in_an_export(running, path):
    say(running, "ses_1", '"Use cents."')
    running.execute("ALTER TABLE session ADD COLUMN permission")
    running.execute("UPDATE session SET permission = ?", (json.dumps([{"permission": "question", "action": "deny"}]),))
    session = read(dict(opencode_db.split(path))["ses_1"])
    assert (session.scripted, typed(session), prompts(session)) == (True, [], ["Use cents."])
