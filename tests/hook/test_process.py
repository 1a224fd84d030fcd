"""The hook as agents run it: a process, with a worker that outlives it."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.agents.launcher import Launcher
from carryforward.hook.jobs import Queue
from tests.chats import chat

RULE = "From now on, always mark finished items with ✓ in the changelog."
START = {"hook_event_name": "SessionStart", "session_id": "next"}


def hook(payload, *options, client="claude", **env):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    command = [sys.executable, *options, "-m", "carryforward", "hook", client]
    return subprocess.run(command, input=data, capture_output=True, env=os.environ | env, timeout=50)


def injected(done):
    assert done.returncode == 0
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    "payload",
    [b"", b"\xff\xfe{", b"[]", b"null", b"[" * 100_000, b'{"hook_event_name": 7}', b'{"hook_event_name": "New"}'],
    ids=range(7),
)
def test_a_bad_payload_exits_with_0_and_says_nothing(payload):
    done = hook(payload)
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"Traceback" not in done.stderr


def test_an_unknown_client_exits_with_0():
    done = hook(START, client="other")
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"claude" in done.stderr


def test_a_session_is_captured_by_a_worker_that_then_exits(tmp_path):
    home = tmp_path / "a home with spaces"
    ended = {"hook_event_name": "SessionEnd", "session_id": "one", "transcript_path": str(chat(1, RULE))}
    assert hook(ended, CARRY_HOME=str(home)).stdout == b""
    while Queue(str(home)).files() and not Queue(str(home)).stuck():
        time.sleep(0.05)
    assert "✓" in injected(hook(START, CARRY_HOME=str(home), PYTHONIOENCODING="cp1252"))
    assert home.stat().st_mode & 0o077 == 0


def test_the_hook_needs_neither_the_store_nor_any_library(home):
    with Memory() as memory:
        memory.ingest(chat(1, RULE))
    with closing(sqlite3.connect(home / "carry.db")) as store:
        store.execute("BEGIN EXCLUSIVE")
        started = hook(START, "-S", "-X", "importtime")
        prompted = hook(START | {"hook_event_name": "UserPromptSubmit", "prompt": "Hello."}, "-S", "-X", "importtime")
    assert "changelog" in injected(started)
    for done in (started, prompted):
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
        assert "carryforward.hook.events" in imported and b"carry hook:" not in done.stderr
        assert not imported & {"typing", "pathlib", "dataclasses", "subprocess"}


def test_the_installed_command_succeeds_once_the_package_is_gone():
    for words in (str(Path("gone", "carry").absolute()),), (sys.executable, "gone.py"):
        done = subprocess.run(Launcher(words, {"CARRY_HOME": "/a b"}).hook("claude"), shell=True, capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"")
