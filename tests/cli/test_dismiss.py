"""The hand-over on the command line."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from carryforward.hook.handover import HEADING
from tests.chats import FIRST_DAY, agent, chat
from tests.repositories import git, repository
from tests.rules import MONEY
from tests.work import edit, invoice_session, login_session, run

ASKED = "rate limit to the login form"


@pytest.fixture
def worked(carry):
    carry("ingest", chat(0, MONEY), invoice_session(), login_session())


def handover(carry):
    return carry("brief", "--json").json["handover"]


def test_it_is_dismissed_logged_and_brought_back(carry, worked):
    before = carry("brief", "--json").json
    assert ASKED in before["handover"]
    assert before["handover"] in before["text"]
    result = carry("brief", "--dismiss")
    assert (result.status, "The next session gets the brief and no hand-over." in result.out) == (0, True)
    carry("rebuild")
    assert (handover(carry), MONEY in carry("brief").out) == ("", True)  # no older work takes its place
    (change,) = carry("review", "--log", "--json").json
    assert "dismiss the hand-over from sessions/2026-03-03" in carry("review", "--log").out
    assert f"carry review --undo {change['id']}" in result.out
    carry("review", "--undo", change["id"])
    assert carry("brief", "--json").json == before


def test_with_none_to_dismiss_it_says_so_and_records_nothing(carry):
    assert "no hand-over to dismiss" in carry("brief", "--dismiss").err
    carry("ingest", login_session())
    assert "gets nothing" in carry("brief", "--dismiss").out
    again = carry("brief", "--dismiss")
    assert (again.status, again.out, "no hand-over to dismiss" in again.err) == (1, "", True)
    assert len(carry("review", "--log", "--json").json) == 1


def test_work_that_goes_on_is_handed_over_again(carry):
    first = ["Add a rate limit to the login form.", *edit("shop/login.py"), agent("Done.")]
    carry("ingest", chat(1, *first))
    assert carry("brief", "--dismiss", "--json").json["outcome"] == "saved"
    carry("ingest", chat(1, *first, "Make that login limit ten a minute.", *edit("shop/login.py"), agent("It is ten.")))
    assert "ten" in handover(carry)


def test_it_is_this_branchs_that_is_dismissed(carry):
    here = repository(Path.cwd())
    lately = (datetime.now(UTC) - FIRST_DAY).days - 3  # older work on other branches is not named
    for day, name in enumerate(("invoice", "login"), lately):
        git(here, "switch", "-c", name)
        work = *run(f"git switch -c {name}"), *edit(f"{name}.py"), agent("Done. Shall I change the footer too?")
        carry("ingest", chat(day, f"Rewrite the {name} form so that it fits a phone.", *work, folder="../chats"))
    git(here, "switch", "invoice")
    assert "other branches with unfinished work" in carry("brief", "--dismiss").out
    assert handover(carry) == f"{HEADING}\n- Unfinished on other branches: login."
    assert "run this on that branch" in carry("brief", "--dismiss").err
    git(here, "switch", "login")
    assert "login form" in handover(carry)


@pytest.mark.parametrize("then", ["approve", "dismiss"])
def test_an_agents_dismissal_waits_for_the_person(carry, worked, monkeypatch, then):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "no effect until the person approves" in carry("brief", "--dismiss").out
    carry("brief", "--dismiss")
    assert ASKED in handover(carry)
    monkeypatch.delenv("CLAUDECODE")
    (proposal,) = carry("review", "--json").json["proposals"]
    assert "only you can keep a hand-over" in proposal["reason"]
    carry(*{"approve": ["review", "--approve", proposal["id"]], "dismiss": ["brief", "--dismiss"]}[then])
    assert (handover(carry), carry("review", "--json").json["proposals"]) == ("", [])


def test_init_shows_it_even_with_no_entry(carry):
    carry("ingest", chat(1, "Fix the typo in the login form.", *edit("shop/login.py"), agent("Done.")))
    assert carry("list", "--all", "--json").json == []
    shown = carry("init").out
    assert "\nWhere the last work stopped\nA record, not a task" in shown
    assert "\n  - Asked: “Fix the typo" in shown
    assert "<!--" not in shown


def test_the_demo_shows_it(carry):
    assert "Where the last work stopped" in carry("demo").out
    given = carry("demo", "--json").json
    assert given["handover"].startswith(HEADING)
    assert given["handover"] in given["text"]
