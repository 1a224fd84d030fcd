"""The hand-over on the page."""

import re

import pytest

from carryforward.review import approval, undo_log
from tests.chats import agent, chat
from tests.rules import MONEY
from tests.web.test_app import AGENT, MARKUP, client, given, plain
from tests.work import edit

WORK = [f"Take {MARKUP} out of the `login` form.", *edit("shop/login.py"), agent("Done.")]


@pytest.fixture(autouse=True)
def worked(memory):
    memory.ingest([chat(0, MONEY), chat(1, *WORK)])


def button(web):
    """Where Dismiss posts to."""
    return next(iter(re.findall(r'(/handovers/\w+/dismiss)"', web.get("/").text)), None)


def test_it_is_shown_as_text_exactly_as_a_session_gets_it(memory, space):
    page, brief = client(space).get("/").text, memory.brief()
    assert MARKUP in brief.handover
    assert "<script>" not in page
    assert given(page) == plain(brief.text)


def test_dismissing_says_what_the_next_session_gets_and_can_be_undone(memory, space):
    web = client(space)
    answer = web.post(button(web))
    assert "Dismissed. The next session gets the brief and no hand-over." in answer.text
    assert (memory.brief().handover, 'id="handover"' in answer.text) == ("", False)
    assert "Dismiss the hand-over from sessions/" in web.get("/log").text
    assert 'id="handover"' in web.post(f"/log/{answer.url.params['change']}/undo").text


def test_a_stale_page_does_not_dismiss_what_it_never_showed(memory, space):
    address = button(web := client(space))
    memory.ingest(chat(1, *WORK, "Take it out of the login form's footer too.", *edit("shop/login.py"), agent("Done.")))
    answer = web.post(address)
    assert (answer.status_code, "its work has gone on" in answer.text) == (400, True)
    assert web.post(f"/handovers/{memory.entries()[0].id}/dismiss").status_code == 400
    assert ("footer" in memory.brief().handover, undo_log.every(space)) == (True, [])


def test_an_agent_can_only_propose_it_and_a_reader_cannot(memory, space):
    address, reader = button(web := client(space, AGENT)), client(space, may_write=False)
    assert (button(reader), reader.post(address).status_code) == (None, 403)
    assert "Proposed." in web.post(address).text
    assert (bool(memory.brief().handover), len(approval.proposals(space))) == (True, 1)
    assert "Dismiss the hand-over" in client(space).get("/review").text
