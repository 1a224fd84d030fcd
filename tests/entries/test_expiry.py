from tests.chats import agent
from tests.lives import active, day, having, lived
from tests.rules import LINT, MONEY
from tests.work import edit

LOOP = "We still need to add pagination to the invoice export, in a separate PR. Remember that."
ASKED = "Add pagination to the invoice export."
DONE = agent("Added pagination to the invoice export.")


def test_every_entry_says_what_would_make_it_stale():
    entries = lived([LINT, MONEY, "We use pnpm.", LOOP, "I'm allergic to sesame."])
    assert len(entries) == 5 and all(entry.expires_when for entry in entries)


def test_a_date_ends_an_entry_after_its_last_day():
    said = "No deploys until 2026-03-05."
    assert active(lived(said, now=day(4)))
    (entry,) = lived(said, now=day(5))
    assert (entry.status, f"{entry.valid_to:%F %R}") == ("archived", "2026-03-06 00:00")


def test_a_number_of_sessions_ends_an_entry():
    said = "Skip the slow tests for the next two sessions."
    assert having(lived(said, "Look at ticket 1."), "slow").status == "active"
    assert having(lived(said, "Look at ticket 1.", "Look at ticket 2."), "slow").status == "archived"


def test_a_loop_closes_when_a_later_session_does_the_work():
    entry = having(lived(LOOP, [ASKED, *edit("shop/export.py"), DONE]), "separate PR")
    assert (entry.kind, entry.status) == ("open_loop", "archived")
    assert "sessions/day-1" in entry.status_reason


def test_a_loop_stays_open_without_an_edit_or_with_work_left():
    unfinished = agent("I added a helper, but pagination of the invoice export is not done.")
    for session in ([ASKED], [ASKED, DONE], [ASKED, *edit("shop/export.py"), unfinished]):
        assert having(lived(LOOP, session), "separate PR").status == "active"


def test_an_entry_ends_with_the_loop_that_it_waits_for():
    waiting = "Don't email customers until the invoice pagination is done. Remember that."
    entries = lived(LOOP, waiting)
    assert [(end.on, end.value) for end in having(entries, "email").expires_when] == [
        ("entry", having(entries, "separate PR").id)
    ]
    assert having(lived(LOOP, waiting, [ASKED, *edit("shop/export.py"), DONE]), "email").status == "archived"
