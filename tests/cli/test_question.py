"""The one question about a model."""

import json
from pathlib import Path

import pytest

from carryforward.background import worker
from carryforward.cli import first_run, output
from carryforward.distill.providers.settings import settings_of
from tests.chats import chat
from tests.fake_clients import FakeClient
from tests.hooked import Agent
from tests.scripted_model import ScriptedModel, answer, item

SAID, WORDED = "labels are printed in black", "Labels are printed in black only."


@pytest.fixture(autouse=True)
def no_other_question(monkeypatch):
    monkeypatch.setattr(first_run, "interactive", lambda: False)


@pytest.fixture
def claude(carry, monkeypatch):
    """On a subscription, beside a Codex, and with a session to read."""
    carry("ingest", chat(1, SAID))
    FakeClient("codex", monkeypatch)
    return FakeClient("claude", monkeypatch, json.dumps(answer(item(WORDED, SAID))))


@pytest.fixture
def typed(monkeypatch, capsys):
    """Gives the answers, each a text or an exception, and returns what was shown before each question."""

    def answering(*replies):
        left, shown = list(replies), []

        def reply(question):
            shown.append(" ".join(("".join(capsys.readouterr()) + question).split()))
            if isinstance(left[0], str):
                return left.pop(0)
            raise left.pop(0)

        monkeypatch.setattr(output, "interactive", lambda: True)
        monkeypatch.setattr("builtins.input", reply)
        return shown

    return answering


def plugin_files():
    return [path.name for path in Path.home().glob(".claude/skills/**/*") if path.is_file()]


def test_on_a_subscription_enter_chooses_the_plugin_and_starts_no_client(claude, carry, typed, home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "of-another-job")
    shown = typed("")
    done = carry("init")
    for words in ("1 session here", "sonnet at low effort", "at Anthropic", "plan of ada@example.org", "Costs about"):
        assert words in shown[0]
    assert "1,000,000 a day" in shown[0] and "do not clearly allow" in shown[0] and shown[0].endswith("[Y/n/p]")
    settings = settings_of(home)
    assert (settings.provider, settings.review) == ("claude-plugin", True) and "ada@" in settings.account
    assert "next Claude Code session" in done.err and claude.calls == [] and "carry.js" in plugin_files()
    carry("init")
    assert len(shown) == 1
    carry("uninstall", "--yes")
    assert not (Path.home() / ".claude/skills").exists()


def test_p_reads_at_once_through_the_client_before_any_brief(claude, carry, typed, home):
    carry("remember", "Always print twice.")
    shown = typed("p")
    assert WORDED in carry("init").out and "print twice" not in shown[0]
    assert settings_of(home).provider == "claude" and len(claude.calls) == 1 and plugin_files() == []


def test_with_a_key_the_sealed_call_is_the_default_and_other_settings_stay(claude, carry, typed, home):
    claude.log_in(True, method="api_key")
    (home / "config.toml").write_text("# mine\r\n[brief]\r\nsize = 8", encoding="utf-16")
    shown = typed("")
    assert WORDED in carry("init").out
    assert "Paid by the API key" in shown[0] and shown[0].endswith("[Y/n]")
    assert "# mine\n[brief]\nsize = 8" in (home / "config.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize("reply", ["no", EOFError])
def test_a_no_holds_for_every_project_until_the_person_asks_to_be_asked(claude, carry, typed, home, reply):
    shown = typed(reply, "y", "n")
    assert "A model would add" in carry("init").out
    carry("init", "--project", "work")
    carry("ingest", "--project", "depot", chat(2, "pallets are counted weekly"))
    assert len(shown) == 1 and settings_of(home).review is False and claude.calls == plugin_files() == []
    carry("init", "--ask")
    assert settings_of(home).review and plugin_files()
    carry("init", "--ask")
    assert settings_of(home).review is False and plugin_files() == []


def test_an_interrupt_saves_nothing(claude, carry, typed, home):
    typed(KeyboardInterrupt)
    assert carry("init").status == 130
    assert not (home / "config.toml").exists() and claude.calls == plugin_files() == []


def test_with_no_terminal_or_an_agent_at_it_nothing_is_asked_or_sent(claude, carry, typed, home, monkeypatch):
    assert "A model would add" in carry("init").out
    assert "A model" not in "".join([(brief := carry("brief")).out, brief.err])
    shown = typed()
    monkeypatch.setenv("CLAUDECODE", "1")
    carry("init")
    assert "A model" not in carry("brief").out
    assert shown == claude.calls == [] and settings_of(home).review is None
    monkeypatch.delenv("CLAUDECODE")
    assert "A model would add" in carry("brief").out


@pytest.mark.parametrize(
    ("state", "told"),
    [({"login": False}, "`claude` is not logged in"), ({"login": True, "version": "2.1.286"}, "2.1.286 is too old")],
)
def test_a_claude_code_that_cannot_serve_is_named_and_codex_is_offered(claude, carry, typed, state, told):
    claude.log_in(**state)
    shown = typed("n")
    carry("init")
    assert told in shown[0] and "through Codex, at OpenAI" in shown[0] and claude.calls == []


def test_with_neither_client_it_says_once_how_to_ask_the_agent(carry, typed, home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    carry("install", "gemini")
    typed()
    assert "read my unread sessions" in " ".join(carry("list").out.split())
    assert "unread" not in carry("list").out and settings_of(home).review is None


def test_with_neither_client_init_does_not_advise_itself(carry, typed, monkeypatch):
    monkeypatch.setenv("PATH", "")
    carry("ingest", chat(1, SAID))
    typed()
    shown = " ".join(carry("init").out.split())
    assert shown.count("read my unread sessions") == 1 and "carry init" not in shown


def test_an_upgrader_is_told_once_in_a_session_and_asked_once_at_a_plain_command(claude, carry, typed, home):
    carry("install", "claude")
    first, second = Agent("one"), Agent("two")
    assert "carry init" not in first.start() + second.start()
    assert "carry init" in first.notice and "carry init" not in second.notice
    shown = typed("y")
    carry("list", "--json")
    carry("path")
    assert shown == []
    carry("list")
    carry("list")
    assert len(shown) == 1 and settings_of(home).review and carry("doctor").status == 0


@pytest.mark.parametrize("review", ["true", "false"])
def test_an_earlier_answer_stands(claude, carry, typed, home, review):
    (home / "config.toml").write_text(f'[model]\nprovider = "claude"\nreview = {review}', encoding="utf-8")
    carry("install", "claude")
    (agent := Agent("one")).start()
    shown = typed()
    carry("init")
    carry("ingest")
    assert shown == plugin_files() == [] and "carry init" not in agent.notice
    assert len(claude.calls) == (review == "true")


def test_llm_after_a_no_names_the_account_and_asks_for_that_run_alone(claude, carry, typed, home):
    (home / "config.toml").write_text('[model]\nprovider = "claude"\nreview = false', encoding="utf-8")
    shown = typed("n", "y")
    carry("ingest", "--llm")
    assert "Paid by: the Claude plan" in shown[0] and claude.calls == []
    carry("ingest", "--llm")
    assert len(claude.calls) == 1 and settings_of(home).review is False


def test_the_newest_are_read_first_and_a_worker_reads_the_rest(carry, typed, home, monkeypatch):
    filler = " ".join(f"Look at report {n} and tell me what its totals are." for n in range(200))
    carry("ingest", *(chat(day, f"Warehouse {day} ships on Mondays. {filler}") for day in range(4)))
    monkeypatch.setenv("CARRY_MODEL_CAP_TOKENS", "6000")
    (model := ScriptedModel(monkeypatch)).will_say(*[answer(sessions=4)] * 4)
    shown = typed("")
    assert "follows in the background" in carry("init").err and "for the newest" in shown[0]
    assert "Warehouse 3" in "".join(model.prompts) and "Warehouse 0" not in "".join(model.prompts)
    worker.drain(home)
    assert ["".join(model.prompts).count(f"Warehouse {day} ships") for day in range(4)] == [1] * 4
    assert "4 sessions read, 0 waiting" in carry("doctor").out
