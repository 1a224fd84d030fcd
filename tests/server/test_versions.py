"""A laptop and a server of different versions say which to upgrade, and lose nothing."""

import pytest

from carryforward.server import answers, operation
from carryforward.team import client, exchange
from carryforward.team.messages import PROTOCOL, PROTOCOL_HEADER
from tests.chats import chat
from tests.rules import LINT, MONEY

LAPTOP, SERVER = "Upgrade the laptop", "Have the server upgraded"


def post(member, route, body, protocol=None):
    headers = {"Authorization": f"Bearer {member.token}"} | ({} if protocol is None else {PROTOCOL_HEADER: protocol})
    return member.server.http.post(f"{member.server.url}/v1/projects/shop/{route}", json=body, headers=headers)


def test_push_and_pull_name_the_side_to_upgrade_and_store_nothing(server):
    ada = server.member("ada")
    entry = ada("remember", {"text": LINT})["entry"]["id"]
    records = [{"type": "Archived", "body": {"time": "2026-06-21T10:00:00Z", "target": entry}}]
    advice = {None: LAPTOP, "": LAPTOP, "1": LAPTOP, "new": LAPTOP, "10": SERVER, "9" * 5000: SERVER}
    for protocol, side in advice.items():
        for route, body in (("push", {"records": records}), ("pull", {})):
            answer = post(ada, route, body, protocol)
            assert (answer.status_code, answer.headers[PROTOCOL_HEADER]) == (426, PROTOCOL)
            assert f"{side}; your changes wait" in answer.json()["error"]
    assert ada.entry("linter")["status"] == "active"


def test_the_version_is_checked_after_the_token_and_before_the_body(server):
    """A laptop drops for good what is answered with 400 or 413."""
    ada = server.member("ada")
    for route, body, status in (("push", {"unknown": 1}, 400), ("pull", {"padding": "x" * 2**20}, 413)):
        assert (post(ada, route, body).status_code, post(ada, route, body, PROTOCOL).status_code) == (426, status)
    ada.token = "unknown"
    assert post(ada, "pull", {}).status_code == 401


def test_only_push_and_pull_need_the_header_and_the_description_says_so(server):
    ada, upload = server.member("ada"), {"name": "chat.jsonl", "text": chat(1, LINT).read_text(encoding="utf-8")}
    assert post(ada, "ingest", upload).status_code == post(ada, "remember", {"text": MONEY}, "1").status_code == 200
    paths = server.http.get(f"{server.url}/openapi.json").json()["paths"]
    needing = {
        route["operationId"]: (parameter["required"], parameter["schema"]["enum"], "426" in route["responses"])
        for methods in paths.values()
        for route in methods.values()
        for parameter in route["parameters"]
        if parameter["name"] == PROTOCOL_HEADER
    }
    assert needing == dict.fromkeys(("push", "pull"), (True, [PROTOCOL], True))


@pytest.mark.parametrize(
    ("module", "protocol", "side"),
    [(client, "1", LAPTOP), (client, "99", SERVER), (answers, "", SERVER), (operation, "99", LAPTOP)],
    ids=["an older laptop", "a newer laptop", "a server that names none", "a server upgraded during the sync"],
)
def test_changes_wait_for_the_upgrade(server, carry, monkeypatch, module, protocol, side):
    bob = server.member("bob")
    monkeypatch.setattr(exchange, "PATIENCE", 0)
    monkeypatch.setenv("CARRY_TOKEN", server.token("ada"))
    assert carry("connect", server.url, "--yes").status == 0
    bob("remember", {"text": MONEY, "scope": "project"})
    with monkeypatch.context() as differing:
        differing.setattr(module, "PROTOCOL", protocol)
        assert side in " ".join(carry("remember", LINT, "--scope", "project").err.split())
        refused = carry("sync")
        assert (refused.status, side in " ".join(refused.err.split())) == (1, True)
        assert side in " ".join(carry("doctor").out.split())
        assert [entry["text"] for entry in bob("entries")] == [MONEY]
    assert "1 change" in carry("sync").out
    for entries in (bob("entries"), carry("list", "--json").json):
        assert {entry["text"] for entry in entries} == {LINT, MONEY}
