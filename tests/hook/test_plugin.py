"""Our side of the plug-in in Claude Code. .ci/agents/routes.py runs the plug-in itself."""

import io
import json

import pytest

from carryforward.distill.model import relay
from carryforward.distill.providers import daily
from tests.fake_clients import FakeClient
from tests.hooked import Agent, tell
from tests.scripted_model import answer, item

RULE, WORDED = "Always print labels in black.", "Labels are black, always."
USAGE = {"input_tokens": 1000, "cache_read_input_tokens": 200, "output_tokens": 34}


@pytest.fixture
def send(carry, home, monkeypatch):
    """With a Codex session that has ended."""
    claude = FakeClient("claude", monkeypatch)
    home.mkdir()
    settings = '[model]\nprovider = "claude-plugin"\nreview = true\naccount = "the Claude plan of ada@example.org"'
    (home / "config.toml").write_text(settings, encoding="utf-8")
    tell(RULE, client="codex")

    def message(task=None, by_login=True, **result):
        sent = {"byLogin": by_login} | ({"id": task["id"], "result": result} if task else {})
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(sent).encode())))
        return carry("ingest", "--relay").json

    yield message
    assert claude.calls == []


def notice():
    (agent := Agent("next")).start()
    return agent.notice


def test_an_answer_is_checked_repaired_counted_and_briefed(send, carry, home):
    Agent("open").turn("Never ship on Sundays.")
    task = send()
    assert (task["request"]["model"], task["request"]["effort"]) == ("sonnet", "low")
    assert RULE in task["request"]["prompt"] and "Sundays" not in task["request"]["prompt"]
    assert send() == {}  # another window
    repair = send(task, text=json.dumps(answer(item(WORDED, "Words that nobody said."))), usage=USAGE)
    assert "Refused" in repair["request"]["prompt"]
    assert send(repair, text=json.dumps(answer(item(WORDED, RULE))), usage=USAGE) == send() == {}
    assert WORDED in Agent("next").start() and daily.spent_today(home) == 2468
    assert "1 session read, 1 waiting; 2,468 tokens in 2 calls" in carry("doctor").out


@pytest.mark.parametrize(
    ("result", "told", "is_paid"),
    [
        ({"reason": "api-error", "status": 429, "error": "rate_limit"}, "quota is used up", False),
        ({"reason": "api-error", "status": 401, "error": "authentication_failed"}, "not logged in", False),
        ({"reason": "api-error", "status": 500, "error": "server_error"}, "server error (status 500)", True),
        ({"reason": "refused", "error": "model is blocked"}, "model is blocked", False),
        ({"reason": "aborted"}, "no answer in time", True),
    ],
)
def test_a_failure_is_told_in_words_until_the_model_answers(send, home, result, told, is_paid):
    assert send(send(), **result) == {"failed": True}
    assert told in notice() and bool(daily.spent_today(home)) == is_paid
    send(send(), text=json.dumps(answer()))
    assert told not in notice()


def test_a_prompt_that_was_never_answered_is_given_out_again_after_a_while(send, monkeypatch):
    task = send()
    monkeypatch.setattr(relay, "LEASE", 0)
    assert send()["id"] == task["id"]


def test_a_very_short_session_waits_for_more_unless_it_is_the_first(send, tmp_path, monkeypatch):
    (tmp_path / "blog").mkdir()
    monkeypatch.chdir(tmp_path / "blog")
    tell("what does the footer say", session="first")
    send(send(), text=json.dumps(answer()))
    tell("and what about the header", session="second")
    assert send() == {}


def test_no_other_account_pays(send, home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "of-another-job")
    assert send(by_login=False) == {"failed": True}
    assert "would charge the API key" in notice() and daily.spent_today(home) == 0
    assert send(by_login=True)["request"]


@pytest.mark.parametrize(
    "variable",
    ["CARRY_MODEL_REVIEW=false", "CARRY_MODEL_PROVIDER=codex", "CARRY_MODEL_DAILY_TOKENS=100", "CARRY_PRIVATE=1"],
)
def test_nothing_is_given_out_or_warned_of(send, monkeypatch, variable):
    with monkeypatch.context() as patch:
        patch.setenv(*variable.split("="))
        assert send() == {}
    assert "after the last session" not in notice()


def test_what_would_call_the_model_itself_falls_back(send, carry, monkeypatch):
    monkeypatch.setenv("CARRY_NOTES_CURATOR", "model")
    note = carry("note", "print the labels")
    assert note.status == 0 and RULE in note.out and "extractive note" in note.err
    assert carry("tend").status == 0
    assert "next Claude Code session" in carry("ingest", "--llm").err


def test_a_message_that_is_not_the_plugins_gets_a_clear_error(carry, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"hello")))
    assert "is for the plug-in" in carry("ingest", "--relay").err
