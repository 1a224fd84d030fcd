"""Sessions whose every event is 100 tokens and one minute, so that each cost is known."""

from datetime import timedelta

import pytest

from carryforward.metrics.effort import effort
from carryforward.metrics.recovery import recovery
from carryforward.records.session import Act, Call, Edit, Event, Session, Speaker
from tests.chats import FIRST_DAY


def person(text, act=Act.SAY):
    return {"speaker": Speaker.PERSON, "act": act, "text": text.ljust(400)}


def says(text="Looking."):
    return {"speaker": Speaker.AGENT, "text": text.ljust(400)}


def edit(file="cart.py", old="total = 0", new="total = 1", failed=False):
    call = Call(name="edit", changed=(file,), edits=(Edit(file, old.ljust(200), new.ljust(200)),), failed=failed)
    return {"speaker": Speaker.AGENT, "act": Act.CALL, "call": call}


def shell(command):
    return {"speaker": Speaker.AGENT, "act": Act.CALL, "call": Call(name="sh", command=command.ljust(400), shell=True)}


def cost(*events, restating=(), minutes=None):
    times = [FIRST_DAY + timedelta(minutes=minute) for minute in minutes or range(len(events))]
    made = [
        Event(**event, line=line, end_line=line, id=str(line), time=time)
        for line, (event, time) in enumerate(zip(events, times, strict=True), 1)
    ]
    found = effort(Session(format="neutral", events=made), "one", "one.jsonl")
    return recovery(found.steps, found.timed, restating)


def figures(found):
    return found.tokens, found.minutes, found.corrections, found.stood


TASK = person("Fix the cart's total.")


def test_it_is_counted_up_to_the_first_edit_that_stands():
    found = cost(TASK, says(), edit(), says(), edit("tax.py"), person("Thanks."), says())
    assert figures(found) == (300, 2, 0, True)
    assert [one.span.ref for one in found.evidence] == ["sessions/one#L3"]


def test_a_hasty_edit_costs_more_than_a_careful_one():
    careful = cost(TASK, says(), says(), edit(), person("Thanks."))
    hasty = cost(TASK, edit(), person("No, that is the wrong place."), says(), edit("tax.py"), person("Thanks."))
    assert figures(careful) == (400, 3, 0, True)
    assert figures(hasty) == (500, 4, 1, True)


@pytest.mark.parametrize(
    "undoing",
    [
        edit(old="total = 1", new="total = 0"),
        edit(old="total = 1", new="total = sum(rows)"),
        shell("git checkout -- src/cart.py"),
        shell("git restore ."),
        shell("git reset --hard HEAD"),
        shell("rm -f 'cart.py' && ls"),
    ],
)
def test_an_edit_that_is_taken_back_does_not_stand(undoing):
    found = cost(TASK, edit(), undoing, edit("tax.py"))
    assert found.tokens > 200
    assert "did not stand" in found.evidence[0].what


@pytest.mark.parametrize(
    "later",
    [
        edit(old="total = 1", new="total = 1\nrows = []"),
        edit(old="total = 1", new="total = 0", failed=True),
        shell("git restore --staged cart.py"),
        shell("git checkout -- tax.py"),
        shell("git checkout .github-fix"),
    ],
)
def test_an_edit_that_is_built_on_or_left_alone_stands(later):
    assert cost(TASK, edit(), later).tokens == 200


def test_a_correction_reaches_back_to_the_file_that_it_has_changed_again():
    events = [TASK, edit(), person("Go on."), says(), person("That is wrong."), edit(old="tax = 0", new="tax = 1")]
    assert figures(cost(*events)) == (600, 5, 1, True)


@pytest.mark.parametrize("objection", [person("", Act.REJECT), person("", Act.INTERRUPT), person("Wrong file.")])
def test_a_session_in_which_nothing_stood_is_charged_whole(objection):
    found = cost(TASK, edit(), objection, says())
    assert (found.tokens, found.stood) == (400, False)


def test_later_reexplaining_is_added():
    start = [TASK, edit(), person("Now the invoices."), says()]
    reminder = cost(*start, person("We keep money in cents."), says(), restating={"5"})
    correction = cost(*start, person("No, we keep money in cents."), says(), restating={"5"})
    assert figures(cost(*start, person("We keep money in cents."), says())) == (200, 1, 0, True)
    assert figures(reminder) == (300, 2, 1, True)
    assert figures(correction) == (400, 3, 1, True)


def test_talk_and_the_agents_own_plans_are_no_work():
    assert cost(TASK, says()) is None
    assert cost(TASK, edit("/home/me/.claude/plans/cart.md")) is None


def test_an_edit_whose_file_is_not_shown_is_work():
    assert cost(TASK, {"speaker": Speaker.AGENT, "act": Act.CALL, "call": Call(name="edit_file")}).stood


def test_lunch_is_not_counted_and_untimed_events_give_no_minutes():
    assert cost(TASK, says(), edit(), minutes=[0, 90, 91]).minutes == 11
    assert cost(TASK, says(), edit(), minutes=[0, 0, 0]).minutes is None
