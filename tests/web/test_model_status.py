"""What the page says of the model's reading."""

from starlette.testclient import TestClient

from carryforward.entries.entry import Author
from carryforward.web.app import build
from carryforward.web.visit import Visitor
from tests.chats import chat
from tests.scripted_model import ScriptedModel, answer


def test_it_says_what_a_model_would_add_and_then_what_was_read_what_waits_and_the_cost(memory, space, monkeypatch):
    page = TestClient(build(lambda _: Visitor(space, Author(door="web"))))
    memory.ingest(chat(1, "Always print labels in black."))
    assert "A model would add" in page.get("/").text

    ScriptedModel(monkeypatch).will_say(answer(sessions=1))
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    monkeypatch.setenv("CARRY_METRICS_INPUT_PRICE", "1000")
    memory.ingest([])
    memory.ingest(chat(2, "Never ship on Sundays."))  # the model fails
    brief, sessions = page.get("/").text, page.get("/sessions").text
    assert "A model would add" not in brief and "tokens in 1 call, or " in brief
    assert "1 session read, 1 waiting" in sessions
    assert sessions.index(">not read by a model") < sessions.index(">read by a model")
