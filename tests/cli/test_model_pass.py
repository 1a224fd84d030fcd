import json
from contextlib import closing

import pytest

from carryforward.cli import app, first_run, model_pass, output
from carryforward.distill.providers.settings import settings_of
from carryforward.opening import open_project
from tests.chats import chat
from tests.fake_clients import FakeClient
from tests.scripted_model import ScriptedModel, answer, item


@pytest.fixture
def space(home):
    with closing(open_project("shop", home)) as opened:
        yield opened


def test_the_person_is_told_the_estimate_the_result_and_any_failure(memory, space, monkeypatch, capsys):
    model = ScriptedModel(monkeypatch)
    memory.ingest(chat(1, "cents would be safer"))
    model_pass.review(space, force=True)
    told = capsys.readouterr().err
    assert told.index("will read 1 session: about") < told.index("failed with status 1") < told.index("result stands")
    model.will_say(answer(item("cents would be safer")))
    model_pass.review(space, force=True)
    assert "read 1 session: 1 finding" in capsys.readouterr().err


@pytest.mark.parametrize(("reply", "provider", "review"), [("y", "codex", True), ("", None, False)])
def test_init_asks_once_and_keeps_the_rest_of_the_settings(space, monkeypatch, reply, provider, review):
    FakeClient("codex", monkeypatch)
    monkeypatch.setattr(output, "interactive", lambda: True)
    replies = [reply]
    monkeypatch.setattr("builtins.input", lambda _: replies.pop())
    (space.home / "config.toml").write_text("# mine\r\n[brief]\r\nsize = 8", encoding="utf-16")
    model_pass.ask_once(space)
    model_pass.ask_once(space)
    settings = settings_of(space.home)
    assert (settings.provider, settings.review, replies) == (provider, review, [])
    assert "# mine\n[brief]\nsize = 8" in (space.home / "config.toml").read_text(encoding="utf-8")


def test_llm_on_ingest_gives_a_thesis_that_is_shown_and_found(memory, monkeypatch, capsys):
    model, file = ScriptedModel(monkeypatch), chat(1, "cents would be safer")
    memory.ingest(file)
    assert memory.search("thesis") == model.prompts == []
    model.will_say(answer(item("cents would be safer")))
    assert app.run(["ingest", "--llm", "--project", "shop", str(file)]) == 0
    [hit] = memory.search("thesis")
    assert "Thesis 1." in hit.text
    capsys.readouterr()
    app.run(["show", hit.ref.partition("#")[0], "--project", "shop"])
    assert "Thesis 1." in capsys.readouterr().out


def test_the_library_asks_a_model_only_when_the_settings_say_so(memory, monkeypatch):
    ScriptedModel(monkeypatch)
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    assert "failed with status 1" in memory.ingest(chat(1, "cents would be safer")).notices[0].cause


@pytest.fixture
def claude(memory, monkeypatch):
    """Beside a Codex, and with a session to read."""
    memory.ingest(chat(1, "labels are printed in black"))
    FakeClient("codex", monkeypatch)
    return FakeClient("claude", monkeypatch, json.dumps(answer(item("labels are printed in black"))))


@pytest.fixture
def typed(monkeypatch, capsys):
    """Gives the answers, each a text or an exception, and returns what was shown before each question."""

    def answering(*replies):
        left, shown = list(replies), []

        def reply(question):
            shown.append("".join(capsys.readouterr()) + question)
            if isinstance(left[0], str):
                return left.pop(0)
            raise left.pop(0)

        monkeypatch.setattr(output, "interactive", lambda: True)
        monkeypatch.setattr("builtins.input", reply)
        return shown

    return answering


def test_before_agreeing_the_person_is_told_the_model_the_account_and_the_cap(claude, space, typed, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "of-another-job")
    shown = typed("y", "y")
    first_run.offer_model(space)
    for words in ("sonnet at low effort", "plan of ada@example.org", "terms", "1,000,000 a day", "email address"):
        assert words in shown[0]
    assert "will read 1 session" in shown[1] and len(claude.calls) == 1
    assert (settings_of(space.home).review, settings_of(space.home).account) == (
        True,
        "the Claude plan of ada@example.org",
    )


@pytest.mark.parametrize("replies", [["no"], [EOFError], ["yes", "n"], ["y", EOFError]])
def test_a_no_at_either_question_leaves_the_model_off_for_every_project(claude, space, typed, carry, replies):
    shown = typed(*replies)
    first_run.offer_model(space)
    first_run.offer_model(space)
    carry("ingest", "--project", "depot", chat(2, "pallets are counted weekly"))
    assert len(shown) == len(replies) and settings_of(space.home).review is False and claude.calls == []


def test_an_interrupt_at_the_last_question_leaves_the_model_off(claude, space, typed):
    typed("y", KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        first_run.offer_model(space)
    assert not settings_of(space.home).review and claude.calls == []


def test_a_no_at_a_later_ingest_switches_the_model_off_but_llm_still_works(claude, space, typed, carry):
    (space.home / "config.toml").write_text('[model]\nprovider = "claude"\nreview = true', encoding="utf-8")
    shown = typed("n", "y")
    assert "The model is off" in carry("ingest", "--project", "shop", chat(2, "and in capitals")).err
    assert "Paid by: the Claude plan" in shown[0] and claude.calls == []
    carry("ingest", "--llm", "--project", "shop")
    assert len(claude.calls) == 1 and settings_of(space.home).review is False


def test_with_nobody_to_ask_nothing_is_called_or_saved(claude, space):
    first_run.offer_model(space)
    assert claude.calls == [] and settings_of(space.home).review is None


def test_a_client_that_is_logged_out_is_not_offered(claude, space, typed):
    claude.log_in(False)
    shown = typed("n")
    first_run.offer_model(space)
    assert "`claude` is not logged in" in shown[0] and "Use `codex`" in shown[0]
