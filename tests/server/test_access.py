"""Every route and every tool refuses no token, a revoked one, another project's, and too low a role."""

import json
import logging
import re
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from carryforward.privacy.redaction.redact import redact
from carryforward.server import admitting, logs, reads
from carryforward.server.api import OPERATIONS
from carryforward.store.access import Role
from carryforward.team import client
from carryforward.team.messages import PROTOCOL, PROTOCOL_HEADER
from carryforward.web import app as web
from tests.rules import LINT
from tests.teams import holding

MCP = "/v1/projects/shop/mcp"


def send(server, method, path, token, body=None):
    headers = {"Accept": "application/json, text/event-stream", PROTOCOL_HEADER: PROTOCOL} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    return server.http.request(method, server.url + path.format(project="shop"), json=body or {}, headers=headers)


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


@pytest.fixture
def bad_tokens(server):
    revoked = server.token("gone", "review")
    admitting.revoke(server.database, "gone")
    other = server.token("stranger", "review", project="other")
    return [(None, 401), (revoked, 401), (other[:-1] + "x", 401), (other, 403)]


@pytest.mark.both_engines
def test_every_route(server, bad_tokens):
    by_role = {role: server.token("ada", role) for role in Role}
    agent = server.token("ada", agent=True)
    for one in OPERATIONS:
        refused = [pair for pair in bad_tokens if "{project}" in one.path or pair[1] == 401]
        refused += [(token, 403) for role, token in by_role.items() if not role.covers(one.role)]
        for token, status in refused + [(agent, 403)] * one.person:
            answer = send(server, one.method, one.path, token)
            assert (answer.status_code, bool(answer.json()["error"])) == (status, True), one.path
        assert send(server, one.method, one.path, by_role[one.role]).status_code in (200, 400), one.path


def test_the_routes_that_change_something_need_more_than_reading():
    by_name = {one.run.__name__: one for one in OPERATIONS}
    open_to_readers = {name for name, one in by_name.items() if one.role is Role.READ}
    assert open_to_readers == {"me", "brief", "cue", "note", "search", "entries", "tree", "log", "waiting", "pull"}
    assert (by_name["decide"].role, by_name["decide"].person, by_name["forget"].person) == (Role.REVIEW, True, True)


@pytest.mark.both_engines
def test_every_tool(server, bad_tokens):
    reader = server.token("ada", "read")
    tools = send(server, "POST", MCP, reader, rpc("tools/list")).json()["result"]["tools"]
    assert {"search", "note"} <= {tool["name"] for tool in tools}
    for tool in tools:
        schema = tool["inputSchema"]
        examples = {"string": "words", "integer": 1, "number": 1, "array": []}
        wanted = {name: schema["properties"][name] for name in schema.get("required", [])}
        arguments = {name: field.get("enum", [examples[field["type"]]])[0] for name, field in wanted.items()}
        call = rpc("tools/call", name=tool["name"], arguments=arguments)
        for token, status in bad_tokens:
            assert send(server, "POST", MCP, token, call).status_code == status
        result = send(server, "POST", MCP, reader, call).json()["result"]
        assert ("needs the role write" in result["content"][0]["text"]) != tool["annotations"]["readOnlyHint"], tool


def test_tokens_are_stored_hashed_and_an_agent_cannot_have_review(carry, home):
    made = carry("tokens", "create", "Ada", "--project", "shop", "--project", "docs")
    assert "ada, to write docs, shop" in made.err
    assert not holding(home, made.out.strip().rpartition("_")[2][8:])
    assert made.out.strip() not in redact(f"Here it is: {made.out}")
    assert "never approve" in carry("tokens", "create", "ci", "--project", "shop", "--role", "review", "--agent").err
    assert "Revoked 1 token" in carry("tokens", "revoke", "ada").out
    assert [(one["person"], one["revoked"]) for one in carry("tokens", "--json").json] == [("ada", True)]


def test_limits_are_refused_clearly(server):
    (server.home / "config.toml").write_text("[server]\nupload_mb = 2\nrequests_per_minute = 4\n", encoding="utf-8")
    server.stop()
    ada = server.start().member("ada")
    assert "larger than 1 MB" in ada.ask("search", {"query": "x" * 2**20}).json()["error"]
    assert ada.ask("ingest", {"name": "big", "text": "x" * 2**21}).status_code == 413
    unstated = server.http.post(
        f"{server.url}/v1/projects/shop/search",
        content=[b" " * 2**20] * 2,
        headers={"Authorization": f"Bearer {ada.token}"},
    )
    assert unstated.status_code == 413
    last = [ada.ask("brief") for _ in range(3)][-1]
    assert (last.status_code, int(last.headers["retry-after"]) > 0) == (429, True)
    assert server.member("bob").ask("brief").status_code == 200


def test_a_laptop_waits_as_long_as_it_is_told_and_is_then_let_in(server, monkeypatch):
    (server.home / "config.toml").write_text("[server]\nrequests_per_minute = 2\n", encoding="utf-8")
    server.stop()
    token, began, pauses = server.start().token("ada"), time.time(), []
    monkeypatch.setattr(time, "time", lambda: began + sum(pauses))
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=lambda seconds: pauses.append(seconds + 0.01)))
    with closing(client.Client(server.url, token)) as laptop:
        assert [laptop.get(client.WHO, dict)["person"] for _ in range(3)] == ["ada"] * 3
    assert [round(pause) for pause in pauses] == [60]


def test_health_needs_no_token_and_the_log_has_no_memory_text(server, caplog, monkeypatch):
    def fail(*_, **__):
        raise ValueError(LINT)

    caplog.set_level(logging.INFO, "carryforward.server")
    assert server.http.get(f"{server.url}/healthz").json() == {"status": "ok"}
    assert server.http.get(f"{server.url}/readyz").json() == {"status": "ok", "queued_projects": 0}
    ada = server.member("ada")
    ada("remember", {"text": LINT})
    assert ada.ask("search?q=linter", {"query": LINT, "since": LINT}).status_code == 400
    assert ada.ask("linter").status_code == 404
    monkeypatch.setattr(reads.finding, "search", fail)
    assert ada.ask("search", {"query": LINT}).status_code == 500
    server.stop()
    lines = [json.loads(logs._Lines().format(record)) for record in caplog.records]
    assert {"/v1/projects/{project}/remember", "/readyz"} <= {line.get("route") for line in lines}
    assert [line["error"] for line in lines if line.get("status") == 500] == ["ValueError"]
    assert "linter" not in str(lines)
    assert ada.token not in str(lines)


@pytest.mark.both_engines
def test_every_address_of_the_page(server, bad_tokens):
    ada = server.member("ada", "review")
    entry = ada("remember", {"text": LINT, "scope": "project"})["entry"]["id"]
    proposal = server.member("bot", agent=True)("archive", {"id": entry})["id"]
    reader, writer, before = server.token("bob", "read"), server.token("bob"), ada("log")
    for method, paths in (("GET", web._READS), ("POST", web._WRITES)):
        for path in paths:
            rules = method == "POST" and path.endswith(("restore", "undo", "/review/{id}", "/conflicts/{id}"))
            name = proposal if path.startswith(("/review", "/log")) else entry
            url = f"{server.url}/projects/shop" + re.sub(r"{.*}", name, path)
            for token, status in bad_tokens + [(reader, 403)] * (method == "POST") + [(writer, 403)] * rules:
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                answer = server.http.request(method, url, headers=headers, data={"answer": "approve"})
                assert answer.status_code == status, path
                assert status == 403 or "linter" not in answer.text
    assert ada("log") == before


def test_a_browser_signs_in_and_other_websites_cannot_use_its_cookie(server):
    token, http, own = server.token("ada"), server.http, {"Origin": server.url}
    assert http.post(server.url, data={"token": "wrong"}, headers=own).status_code == 401
    signed = http.post(server.url, data={"token": token}, headers=own)
    assert (signed.headers["location"], "HttpOnly" in signed.headers["set-cookie"]) == ("/projects/shop/", True)
    add = f"{server.url}/projects/shop/entries"
    assert http.post(add, data={"text": LINT}, headers={"Origin": "http://other.example"}).status_code == 403
    assert http.post(add, data={"text": LINT}, headers=own).status_code == 303
    assert "linter" in http.get(f"{server.url}/projects/shop/").text
    assert http.get(f"{server.url}/v1/projects/shop/brief").status_code == 401
    http.post(server.url, headers=own)
    assert http.get(f"{server.url}/projects/shop/").status_code == 401
