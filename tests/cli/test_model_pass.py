from contextlib import closing

import pytest

from carryforward.cli import app, model_pass
from carryforward.opening import open_project
from tests.chats import chat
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
