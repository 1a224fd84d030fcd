"""Messages and tables in the shapes that OpenCode 2.2.5 writes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

MARCH = 1772359200123
FIRST_TABLES = """
CREATE TABLE session (id, parent_id, directory, title, time_created, permission);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, data);
"""
SECOND_TABLES = """
CREATE TABLE session_v2 (id, parent_id, fork_session_id, directory, title, time_created, revert);
CREATE TABLE session_message (id, session_id, type, seq, data);
CREATE TABLE session_part (message_id, session_id, ordinal, data);
CREATE TABLE kv (key, value, time_created);
"""


def message(kind, second=0, **fields):
    return {"id": f"msg_{second}", "type": kind, "time": {"created": MARCH + 1000 * second}, **fields}


def prompt(text, second=0, **fields):
    return message("user", second, text=text, **fields)


def reply(text, second=1):
    return message("assistant", second, content=[{"type": "reasoning", "text": "Hm."}, {"type": "text", "text": text}])


def call(name, arguments, took=5, **state):
    state = {"status": "error" if "error" in state else "completed", "input": arguments, **state}
    part = {"type": "tool", "name": name, "state": state, "time": {"ran": MARCH, "completed": MARCH + took}}
    return message("assistant", 2, content=[part])


class Database:
    """Where OpenCode keeps it, with sessions held in the current folder."""

    def __init__(self, *tables, name="opencode.db"):
        self.path = Path.home() / ".local/share/opencode" / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for statement in "".join(tables).split(";"):
            self.run(statement)

    def run(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute(statement, values)

    def add(self, session, *messages, parent=None, fork=None):
        self.run(
            "INSERT INTO session_v2 VALUES (?, ?, ?, ?, 'Cart', ?, NULL)", session, parent, fork, str(Path.cwd()), MARCH
        )
        for seq, one in reversed(list(enumerate(messages))):
            data = json.dumps({name: value for name, value in one.items() if name not in ("id", "type")})
            self.run("INSERT INTO session_message VALUES (?, ?, ?, ?, ?)", one["id"], session, one["type"], seq, data)

    def add_in_first_version(self, session, *prompts):
        self.run("INSERT INTO session VALUES (?, NULL, ?, 'Cart', ?, NULL)", session, str(Path.cwd()), MARCH)
        for one in prompts:
            data, part = {"role": "user", "time": one["time"]}, {"type": "text", "text": one["text"]}
            self.run(
                "INSERT INTO message VALUES (?, ?, ?, ?)", one["id"], session, one["time"]["created"], json.dumps(data)
            )
            self.run("INSERT INTO part VALUES (1, ?, ?, ?)", one["id"], session, json.dumps(part))

    def mark_copied(self, second):
        self.run("INSERT INTO kv VALUES ('migration.v1-v2', '{}', ?)", MARCH + 1000 * second)
