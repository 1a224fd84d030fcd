"""The hand-over is in no export, and reaches no team."""

from pathlib import Path

import pytest

from carryforward.hook.handover import HEADING
from tests.chats import chat
from tests.rules import MONEY
from tests.teams import holding
from tests.work import login_session

# Its own wording. What it quotes is in the transcript, which is exported and sent.
SIGNS = (HEADING.lstrip("# "), "A record, not a task", "Asked: “", "The agent reported")


def signs_in(text):
    return [sign for sign in SIGNS if sign in text]


@pytest.mark.parametrize("form", [["out"], ["--all", "out"], ["--agents-md", "out/AGENTS.md"], ["--agents-md"]])
def test_no_export_holds_it(carry, tmp_path, form):
    chats = tmp_path / "chats"
    carry("ingest", chat(0, MONEY, folder=chats), login_session().rename(chats / "login.jsonl"))
    assert signs_in(carry("brief").out) == list(SIGNS)
    assert carry("export", *form).status == 0
    written = {path.name: path.read_text(encoding="utf-8") for path in Path.cwd().rglob("*") if path.is_file()}
    assert signs_in("".join(written.values())) == []
    page = written["AGENTS.md" if "--agents-md" in form else "INDEX.md"]
    assert (MONEY in page, "login" in page) == (True, False)


def test_a_server_gives_it_to_nobody(server, laptop):
    ada = laptop("ada")
    ada("ingest", chat(0, MONEY), login_session())
    ada.share("integer cents")
    assert signs_in(ada("brief").out) == list(SIGNS)
    for member in (server.member("ada"), server.member("ada", agent=True), server.member("bob")):
        page = server.http.get(f"{server.url}/projects/shop/", headers={"Authorization": f"Bearer {member.token}"})
        for text in (member("brief")["text"], member("tree", {"path": "INDEX.md"})["text"], page.text):
            assert (MONEY in text, signs_in(text), "rate limit" in text) == (True, [], False)
    assert not list(server.home.rglob("handover.json"))
    bob = laptop("bob")
    assert (MONEY in bob("brief").out, signs_in(bob("brief").out)) == (True, [])


def test_a_dismissal_stays_on_the_laptop_and_needs_no_role(server, laptop):
    ada = laptop("ada")  # who may not undo a change of the team's
    ada("ingest", chat(0, MONEY), login_session())
    dismissed = ada("brief", "--dismiss", "--json")
    assert (dismissed.err, ada("sync").err, signs_in(ada("brief").out)) == ("", "", [])
    assert ada("review", "--undo", dismissed.json["id"]).err == ""
    assert (ada("sync").err, signs_in(ada("brief").out)) == ("", list(SIGNS))
    assert not holding(server.home, dismissed.json["id"])
    assert laptop("bob")("review", "--log", "--json").json == []
