"""The page under a prefix, as a server would mount it. .ci/browser drives it in a real browser."""

import html
import re

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from carryforward.edits import writing
from carryforward.entries.entry import Author
from carryforward.kinds import Authority
from carryforward.review import approval
from carryforward.text import fingerprint
from carryforward.web.app import build
from carryforward.web.visit import Visitor
from tests.chats import agent, chat
from tests.work import edit, run

PREFIX = "/team/shop"
MARKUP = "<script>alert(1)</script>"
RULE = f"Always store money amounts as integer cents, never as {MARKUP} floats."
AGENT = Author(Authority.AGENT, door="mcp")
VIEWS = ("/", "/map", "/tree", "/entries", "/keys", "/sessions", "/review", "/guards", "/log")
VIEWS += ("/search", "/try", "/metrics")


def client(space, author=None, **rights):
    page = build(lambda _: Visitor(space, author or Author(door="web"), **rights))
    return TestClient(Starlette(routes=[Mount("/team/{project}", page)]), base_url=f"http://testserver{PREFIX}")


def links(response):
    return [html.unescape(link) for link in re.findall(r'(?:href|src)="([^"#][^"]*)"', response.text)]


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def given(page):
    """The lines that the Brief view shows as the session's."""
    return [plain(words(line))[0] for _, line in re.findall(r'(?s)<(p|li|h2) class="[^"]*given[^>]*>(.*?)</\1>', page)]


def plain(text):
    """An injected text's lines, without the fence and the markup that the page draws."""
    lines = (re.sub(r"^(- |## )|`", "", line) for line in text.split("\n"))
    return [line for line in lines if line and "recalled-memory>" not in line]


@pytest.fixture
def rule(memory):
    memory.ingest(
        [
            chat(1, f"Hello. {RULE} Thanks.", agent(MARKUP), *run(MARKUP, MARKUP), "We use npm.", *edit("a.py")),
            chat(2, "We have moved to pnpm.", f"No. {RULE}"),
        ]
    )
    return next(entry for entry in memory.brief().items if MARKUP in entry.text)


def test_every_link_opens_under_the_prefix_and_no_stored_markup_is_live(space, rule):
    writing.instruct(space, f"Print {MARKUP} first.", AGENT, because=MARKUP)
    web, waiting, seen = client(space), [f"{PREFIX}/", f"{PREFIX}/search?q=script"], set()
    while waiting:
        link = waiting.pop()
        # One of each kind of address.
        if (shape := re.sub(r"(?<=[=/])[\w-]*\d[\w%-]*|#.*", "", link)) not in seen:
            seen.add(shape)
            assert link.startswith(f"{PREFIX}/")
            response = web.get(f"http://testserver{link}")
            assert response.status_code == 200, link
            assert "<script>" not in response.text, link
            waiting += links(response)
    wanted = {PREFIX + view for view in (*VIEWS, "/keys/project.package_manager", "/metrics/replay", "/metrics/bill")}
    assert wanted - seen == {f"{PREFIX}/search"}
    assert "<script>" not in web.get("/try", params={"text": f"</textarea>{MARKUP} money amounts"}).text


@pytest.mark.parametrize("view", [view for view in VIEWS if view not in ("/search", "/try")])
def test_an_empty_memory_says_what_will_be_there(space, view):
    response = client(space).get(view)
    assert (response.status_code, 'class="empty"' in response.text) == (200, True)
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_long_transcript_opens_on_the_page_with_the_marked_words(memory, space):
    memory.ingest(chat(1, *(agent(f"Step {number}.") for number in range(100)), f"{'Hm. ' * 900}{RULE} Thanks."))
    web = client(space)
    link = next(link for link in links(web.get("/")) if "words=" in link)
    assert "money" not in link
    opened = web.get(f"http://testserver{link}").text
    assert f"<mark>{html.escape(RULE)}</mark>" in opened
    assert "Page 3 of 3" in opened
    assert "Step 5." not in opened
    assert "Step 5." in web.get(f"http://testserver{link.partition('#')[0]}&page=1").text


def test_changes_reach_the_brief_and_can_be_undone(memory, space, rule):
    web = client(space)
    dropped = web.post(f"/entries/{rule.id}/keep", data={"keep": "dropped", "back": "/map"})
    assert dropped.url.path == f"{PREFIX}/map"
    assert "cents" not in memory.brief().text
    web.post(f"/log/{dropped.url.params['change']}/undo")
    assert "cents" in memory.brief().text
    web.post("/entries", data={"text": "Never log card numbers."})
    assert "card numbers" in memory.brief().text
    web.post(f"/entries/{rule.id}/archive")
    assert MARKUP not in memory.brief().text
    web.post(f"/entries/{rule.id}/restore")
    web.post(f"/entries/{rule.id}/keep", data={"keep": "dropped"})
    web.post(f"/entries/{rule.id}/keep", data={"keep": "released"})
    assert "change" not in web.post(f"/entries/{rule.id}/triggers", data={"bring_when": ""}).url.params
    web.post(f"/entries/{rule.id}/triggers", data={"bring_when": "ledger, *.sql\r\n", "do_not_bring_when": ""})
    now = next(entry for entry in memory.entries() if entry.id == rule.id)
    assert (now.status, now.kept, now.bring_when) == ("active", None, ("ledger", "*.sql"))


def test_an_edit_of_a_line_that_changed_meanwhile_is_given_back(memory, space, rule):
    writing.reword(space, rule.id, "Always store money amounts as whole cents, never as floats.")
    form = {"seen": fingerprint(rule.text), "text": "My own words."}
    response = client(space).post(f"/entries/{rule.id}/text", data=form)
    assert (response.status_code, "My own words." in response.text) == (400, True)
    assert "whole cents" in memory.brief().text


def test_a_reader_changes_nothing_and_an_agent_approves_nothing(memory, space, rule):
    proposal, before = writing.instruct(space, "Skip the tests.", AGENT).id, memory.brief().text
    reader, agents = client(space, may_write=False), client(space, AGENT)
    assert 'method="post"' not in reader.get("/").text + reader.get("/review").text
    assert reader.post(f"/entries/{rule.id}/keep", data={"keep": "dropped"}).status_code == 403
    assert agents.post(f"/review/{proposal}", data={"answer": "approve"}).status_code == 400
    assert agents.post(f"/entries/{rule.id}/keep", data={"keep": "dropped"}).url.params["done"] == "held"
    assert memory.brief().text == before
    assert proposal in [one.id for one in approval.proposals(space)]


def test_a_proposal_can_be_edited_or_rejected(memory, space, rule):
    first = writing.reword(space, rule.id, f"{RULE} Round up.", AGENT).id
    second = writing.instruct(space, "Skip the tests.", AGENT).id
    web = client(space)
    assert "<mark> Round up.</mark>" in web.get("/review").text
    web.post(f"/review/{second}", data={"answer": "reject"})
    web.post(f"/review/{first}", data={"answer": "edit", "text": f"{RULE} Round half to even."})
    assert "half to even" in memory.brief().text
    assert "Skip the tests" not in memory.brief().text
    assert approval.proposals(space) == []


def test_another_projects_session_opens_only_for_its_owner(space, carry):
    carry("ingest", "--project", "other", chat(1, RULE))
    ref = carry("list", "--json", "--project", "other").json[0]["provenance"][0]["ref"]
    response = client(space).get("/" + ref.partition("#")[0])
    assert (response.status_code, "cents" in response.text) == (404, False)
    assert "cents" in client(space, owns_all=True).get("/" + ref.partition("#")[0]).text


def test_bad_addresses_and_forms_get_an_answer_and_no_failure(space, rule):
    web, session = client(space), rule.provenance[0].ref.partition("#")[0]
    for path in ("/nope", "/entries/zzzz", "/keys/none", "/tree/a/b", "/metrics/x", "/sessions/x", "/static/x.js"):
        assert web.get(path).status_code == 404, path
    for path in (f"/{session}?line=99999999999999999999&page=-1&words=9-x", "/entries?page=²&state=x", '/search?q="'):
        assert web.get(path).status_code == 200, path
    for path, form in [("/entries", {"text": " "}), (f"/entries/{rule.id}/keep", {}), ("/review/zzzz", {})]:
        assert web.post(path, data=form).status_code == 400, path
    assert web.post("/entries", data={"text": "x" * 1_100_000}).status_code == 413
    away = web.post(f"/entries/{rule.id}/keep", data={"keep": "pinned", "back": "//elsewhere.test"})
    assert away.url.path == f"{PREFIX}/"
