"""Two laptops and a server."""

import json
from pathlib import Path

import pytest

from carryforward.background import sync
from carryforward.errors import UnavailableError
from carryforward.hook import events
from carryforward.hook.jobs import Queue
from carryforward.team import exchange
from carryforward.team.client import Client
from tests.chats import agent, chat
from tests.rules import LINT, LOGGING, MONEY
from tests.teams import holding


def brief(run):
    return {entry["text"] for entry in run("brief", "--json").json["items"]}


def test_connect_says_what_teammates_will_see_and_sends_nothing_unasked(server, carry, monkeypatch, home):
    key = "AKIA" + "Q7RZ4XW2PLM9VK3T"
    carry("ingest", chat(1, LINT, agent(f"The config has aws_access_key_id = {key}")))
    monkeypatch.setenv("CARRY_TOKEN", (ada := server.member("ada")).token)
    asked = carry("connect", server.url)
    assert (asked.status, "Your teammates will see" in asked.out, "Nothing was sent" in asked.err) == (1, True, True)
    assert ada("tree", {"path": "sessions"})["paths"] == []
    assert "--allow-http" in carry("connect", "http://carry.example").err

    bodies, call = [], Client._call
    monkeypatch.setattr(Client, "_call", lambda *given: (bodies.append(given[3] or b""), call(*given))[1])
    monkeypatch.setattr(exchange, "PATIENCE", 0)
    assert "Sent 1 transcript" in carry("connect", server.url, "--yes").out
    sent = b"".join(bodies).decode()
    assert ("linter" in sent, key in sent, "chats" in sent) == (True, False, False)
    assert [path.stat().st_mode & 0o777 for path in holding(home, ada.token)] == [0o600]


@pytest.mark.postgres
def test_a_second_laptop_picks_the_project_up(server, laptop):
    ada = laptop("ada", "review")
    ada("ingest", chat(1, LINT, "Remember that I am vegetarian."))
    ada.share("linter")
    bob = laptop("bob")
    assert brief(bob) == {LINT}
    assert not holding(bob.home, "vegetarian")
    assert "vegetarian" in ada("list").out

    (entry,) = bob("list", "--json").json
    assert bob("archive", entry["id"]).status == 0
    assert brief(bob) == set()
    assert "needs the role review" in bob("restore", entry["id"]).err
    ada("sync")
    assert LINT not in brief(ada)
    ada("restore", entry["id"])
    server.member("cy")("save", {"path": "instructions/AGENTS.md", "text": "- Be brief.\n"})
    bob("sync")
    assert brief(bob) == {LINT}
    assert [line["author"]["name"] for line in server.member("cy")("log")] == ["cy", "ada", "bob"]

    bob("connect", "--off")
    assert bob("list", "--all", "--json").json == []


@pytest.mark.both_engines
def test_an_outage_costs_no_prompt_and_work_is_sent_once(server, laptop, monkeypatch):
    (bob := server.member("bob")).ingest(chat(1, LINT))
    bob.share("linter")
    ada = laptop("ada")
    server.stop()
    assert "Not sent to the team yet" in ada("ingest", chat(2, MONEY), chat(3, LOGGING)).err
    (entry,) = (entry for entry in ada("list", "--json").json if entry["text"] == LOGGING)
    assert ada("archive", entry["id"]).status == 0
    (index,) = ada.home.rglob("INDEX.md")
    index.write_text(
        index.read_text(encoding="utf-8").replace("run the linter", "run the full linter"), encoding="utf-8"
    )
    edited = LINT.replace("the linter", "the full linter")
    assert brief(ada) == {edited, MONEY}
    assert (ada("sync").status, "cannot be reached" in ada("doctor").out) == (1, True)
    started = []
    monkeypatch.setattr(Queue, "_detach", lambda _, module: started.append(module))
    opening = json.dumps(
        events.respond("claude", {"hook_event_name": "SessionStart", "session_id": "s"}, str(ada.home))
    )
    assert ("full linter" in opening, "integer cents" in opening, started) == (True, True, [sync.__name__])

    server.start()
    post, lost = Client.post, set()

    def lose_each_first_answer(client, route, body, shape):
        answer = post(client, route, body, shape)
        if (request := (route, repr(body))) not in lost:
            lost.add(request)
            raise UnavailableError("The answer was lost.")
        return answer

    monkeypatch.setattr(Client, "post", lose_each_first_answer)
    for _ in range(5):
        sync.run(ada.home)
    monkeypatch.setattr(Client, "post", post)
    assert "Sent 0 transcripts and 0 changes" in ada("sync").out
    hers = server.member("ada")
    assert (len(hers("tree", {"path": "sessions"})["paths"]), len(hers("log"))) == (2, 2)
    assert {entry["text"] for entry in hers("brief")["items"]} == brief(ada) == {edited, MONEY}


def test_only_the_new_end_of_a_session_is_sent(server, laptop, monkeypatch):
    ada = laptop("ada")
    ada("ingest", chat(1, LINT))
    sent, post = [], Client.post
    monkeypatch.setattr(Client, "post", lambda *given: (sent.append(repr(given[2])), post(*given))[1])
    ada("ingest", chat(1, LINT, agent("Done."), MONEY))
    assert ("linter" in str(sent), "integer cents" in str(sent)) == (False, True)
    assert {entry["text"] for entry in server.member("ada")("brief")["items"]} == {LINT, MONEY}


@pytest.mark.postgres
def test_a_forget_reaches_the_server_and_every_laptop(server, laptop):
    ada, bob = laptop("ada"), laptop("bob")
    ada("ingest", chat(1, "Never deploy from the Zurich laptop, because it is shared."))
    bob("ingest", chat(2, LINT, agent("It fails on the Zurich laptop only.")))
    ada.share("Zurich")
    bob.share("linter")
    assert "Zurich" in bob("brief").out and "Zurich" in bob("search", "laptop").out
    assert "teammates' sessions" in ada("forget", "Zurich laptop", "--yes").err
    sync.run(bob.home)
    assert holding(ada.home, "Zurich") == holding(bob.home, "Zurich") == holding(server.home, "Zurich") == []
    assert "Zurich" not in json.dumps(server.member("bob")("search", {"query": "fails laptop"}))
    assert brief(ada) == brief(bob) == {LINT}


@pytest.mark.postgres
def test_an_agents_edit_of_the_tree_waits_for_the_team_too_and_its_call_stays_private(server, laptop):
    ada, bob = laptop("ada"), server.member("bob", "review")
    orders = Path(ada("path").out.strip(), "instructions", "AGENTS.md")
    ada("ingest", chat(1, LINT))
    orders.write_text("- Push straight to main.\n", encoding="utf-8")
    ada("sync")
    assert "straight" in bob("tree", {"path": "instructions/AGENTS.md"})["text"]
    command = f"echo '- Push straight to main.' > {orders} # quokka"
    call = {"id": "1", "name": "bash", "arguments": {"command": command}}
    ada("ingest", chat(2, "Go on.", {"role": "assistant", "content": "", "tool_calls": [call]}))
    assert bob.ask("tree", {"path": "instructions/AGENTS.md"}).status_code == 400
    assert "straight" in bob("review")["proposals"][0]["diff"]
    assert "quokka" not in json.dumps([bob("pull", {}), bob("review")])


@pytest.mark.postgres
def test_a_teammates_entry_is_forgotten_by_its_id(server, laptop):
    ada, bob = laptop("ada"), laptop("bob")
    bob("ingest", chat(1, "Never deploy from the Zurich laptop, because it is shared."))
    bob.share("Zurich")
    ada("sync")
    (entry,) = json.loads(ada("list", "--json").out)
    assert ada("forget", entry["id"], "--yes").status == 0
    sync.run(bob.home)
    assert not holding(bob.home, "Zurich") and "Zurich" not in json.dumps(
        server.member("bob")("search", {"query": "laptop"})
    )
