import subprocess
import sys
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.distill import providers
from carryforward.distill.providers import daily
from carryforward.distill.providers.model import ModelError
from tests.chats import chat
from tests.scripted_model import ScriptedModel, answer, item

PROMPT = "word" * 400  # 400 tokens, and 500 with the answer that is expected


@pytest.fixture
def model(home, monkeypatch):
    def configure(command, cap):
        monkeypatch.setenv("CARRY_MODEL_COMMAND", command)
        monkeypatch.setenv("CARRY_MODEL_DAILY_TOKENS", str(cap))
        return providers.configured(home)

    return configure


def test_what_was_really_spent_counts_until_the_next_day(model, home, monkeypatch):
    model("cat", 1200).ask(PROMPT)
    assert daily.left(home, 1200) == 400
    with pytest.raises(ModelError, match="daily cap of 1,200 tokens"):
        model("cat", 1200).ask(PROMPT)
    monkeypatch.setattr(daily, "_today", lambda: "2099-01-01")
    assert model("cat", 1200).ask(PROMPT).text == PROMPT


@pytest.mark.parametrize(("said", "left"), [("Not logged in", 900), ("crashed halfway", 400)])
def test_a_failed_call_counts_unless_it_was_turned_away(model, home, said, left):
    with pytest.raises(ModelError, match=said):
        model(f"sh -c 'echo {said}; exit 1'", 900).ask(PROMPT)
    assert daily.left(home, 900) == left


def test_processes_that_call_at_once_share_the_cap(model, home):
    model("sh -c 'echo called >> calls; sleep 0.5'", 1100)
    code = "import pathlib, carryforward.distill.providers as m; "
    code += f"m.configured(pathlib.Path({str(home)!r})).ask({PROMPT!r})"
    workers = [subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) for _ in range(4)]
    assert sorted(worker.wait() for worker in workers) == [0, 0, 1, 1]
    assert Path("calls").read_text(encoding="utf-8").split() == ["called"] * 2


def test_no_call_is_made_that_cannot_be_counted(model, home):
    home.mkdir()
    (home / "live").touch()
    with pytest.raises(ModelError, match="cannot be written"):
        model("touch called", 900).ask(PROMPT)
    assert not Path("called").exists()


def test_the_cap_holds_across_projects_and_for_notes(home, monkeypatch):
    scripted = ScriptedModel(monkeypatch)
    scripted.will_say(*[answer(item("invoices go out on Fridays"))] * 3)
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    with Memory("shop", home) as shop, Memory("depot", home) as depot:
        assert shop.ingest(chat(1, "invoices go out on Fridays")).notices == []
        monkeypatch.setenv("CARRY_MODEL_DAILY_TOKENS", str(cap := daily.spent_today(home) + 100))
        assert f"daily cap of {cap:,}" in depot.ingest(chat(2, "invoices go out on Fridays")).notices[0].cause
        monkeypatch.setenv("CARRY_NOTES_CURATOR", "model")
        assert "daily cap" in shop.note("when do invoices go out").messages[0]
    assert len(scripted.prompts) == 1
