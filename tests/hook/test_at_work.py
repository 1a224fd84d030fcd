"""Whether a session is in the middle of a turn right now."""

import json
import os
import subprocess
import sys
import time

import pytest

from carryforward.agents.launcher import Launcher
from carryforward.hook.jobs import Queue

AGENT = """
import subprocess, sys
subprocess.run(sys.argv[1], shell=True, input=sys.argv[2].encode(), stdout=subprocess.DEVNULL)
print(flush=True)
sys.stdin.read()
"""
STOPS = [
    {"message": {"role": "assistant", "content": "You've hit your 5-hour limit"}, "isApiErrorMessage": True},
    {"message": {"role": "user", "content": [{"type": "text", "text": "[Request interrupted by user]"}]}},
    {"type": "event_msg", "payload": {"type": "task_complete", "error": {"message": "You’ve hit your usage limit."}}},
    {"type": "event_msg", "payload": {"type": "turn_aborted", "reason": "interrupted"}},
]


def compact(record):
    return json.dumps(record, separators=(",", ":"))


def add(log, *records):
    with log.open("a", encoding="utf-8") as file:
        file.writelines(compact(record) + "\n" for record in records)


def said(text):
    return {"message": {"role": "user", "content": text}}


def in_a_turn(home, log):
    add(log, said("Round the total."))
    queue = Queue(str(home))
    queue.begin_turn({"session": "one", "transcript": str(log)})
    return queue


@pytest.fixture
def running(monkeypatch):
    monkeypatch.setattr("carryforward.hook.jobs._agents_process", os.getpid)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")
def test_a_turn_lasts_as_long_as_the_agent_and_not_the_shell_that_ran_its_hook(home, tmp_path):
    add(log := tmp_path / "one.jsonl", said("Round the total."))
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "transcript_path": str(log)}
    command = Launcher((sys.executable, "-m", "carryforward"), {"CARRY_HOME": str(home)}).hook("claude")
    queue, words = Queue(str(home)), [sys.executable, "-c", AGENT, command, json.dumps(payload)]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        agent.stdout.readline()
        assert queue.is_at_work("one")
        agent.kill()
    assert not queue.is_at_work("one")


@pytest.mark.parametrize("stop", STOPS, ids=["claude failed", "claude stopped", "codex failed", "codex stopped"])
def test_a_turn_that_ended_with_no_hook_is_over_until_the_next_message(home, tmp_path, running, stop):
    queue = in_a_turn(home, log := tmp_path / "one.jsonl")
    add(log, said("x" * 100_000), said(f"The log has {compact(stop)}"))
    assert queue.is_at_work("one")
    add(log, stop, {"type": "system", "content": "A note of the client's."})
    assert not queue.is_at_work("one")
    add(log, said("Go on."))
    assert queue.is_at_work("one")


def test_a_still_database_is_at_work_only_while_its_write_ahead_log_grows(home, tmp_path, running):
    queue = in_a_turn(home, database := tmp_path / "opencode.db")
    os.utime(database, (time.time() - 3600,) * 2)
    assert not queue.is_at_work("one")
    (tmp_path / "opencode.db-wal").touch()
    assert queue.is_at_work("one")
