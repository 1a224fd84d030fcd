"""The page and the commands in a team: who said what, what is shared, and what is not there."""

import html
import json
import re
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import httpx2

from carryforward.mcp import reads
from carryforward.opening import open_project
from carryforward.recall.reach import ONLY_READS
from carryforward.server import admitting
from carryforward.store.access import Role
from tests.chats import chat
from tests.teams import laptop, server  # noqa: F401
from tests.web.test_app import words

RULE, ASIDE = "Always store money amounts as integer cents.", "My neighbour is loud today."


def signed_in(server, token):  # noqa: F811
    web = httpx2.Client(base_url=server.url, headers={"Origin": server.url}, follow_redirects=True, verify=False)
    web.post("/", data={"token": token})
    return closing(web)


def test_a_line_is_shared_in_review_and_teammates_get_its_quote_and_no_more(server, laptop):  # noqa: F811
    token = admitting.create(server.database, "ada", ["shop", "blog"], Role.REVIEW, agent=False)[1]
    server.member("ada").ingest(chat(1, f"{RULE} {ASIDE}"))
    now = {"role": "user", "content": ASIDE, "timestamp": datetime.now(UTC).isoformat()}
    server.member("ada")("ingest", {"name": "now.jsonl", "text": json.dumps(now)})
    server.member("bob", agent=True)("save", {"path": "instructions/AGENTS.md", "text": "- Skip the slow tests."})
    with signed_in(server, token) as ada, signed_in(server, server.token("bob", project="Shop")) as bob:
        review = ada.get("/projects/shop/review").text
        assert RULE in review and ASIDE not in review and RULE not in bob.get("/projects/shop/").text
        assert "From bob's agent (api)" in words(review)
        action, seen = re.search(r'(?s)action="([^"]*/scope)".*?name="seen" value="(\w+)"', review).groups()
        assert "Your team gets it too." in ada.post(action, data={"scope": "project", "seen": seen}).text
        ada.post("/projects/shop/entries", data={"text": "Never deploy on Fridays."})

        brief = bob.get("/projects/Shop/").text
        assert f"{RULE} (ada, " in words(brief) and "Fridays" not in brief
        source = words(bob.get(html.unescape(re.search(r'class="citation"[^>]*href="([^"]*)', brief)[1])).text)
        assert RULE in source and "The rest of ada's session is private." in source and ASIDE not in source
        assert [bob.get(f"/projects/shop/{view}").status_code for view in ("metrics", "guards")] == [404, 404]
        assert 'href="/projects/blog/"' in review and "Sign out" in review and "/metrics" not in review
        ada.post("/")
        assert ada.get("/projects/shop/").status_code == 401

    cy = laptop("cy", "read")
    [entry] = cy("list", "--json").json
    ref = entry["provenance"][0]["ref"]
    with closing(open_project(None, cy.home)) as space:
        viewed = next(tool for tool, _ in reads.tools(lambda: space) if tool.__name__ == "view")(ref)
    for shown in (cy("show", ref).out, cy("why", entry["id"]).out, viewed):
        assert RULE in shown and "The rest of ada's session is private" in shown
    assert ONLY_READS in cy("archive", entry["id"]).err
    index = Path(cy("path").out.strip(), "INDEX.md")
    index.write_text(
        index.read_text(encoding="utf-8").replace("\n\n", "\n\n- Never skip a review.\n\n", 1), encoding="utf-8"
    )
    assert ONLY_READS in cy("brief").err
    assert "cannot approve" in cy("review", "--approve", "--all").err
