"""What a model's answer can do to the entries, and what it is shown."""

import dataclasses
from datetime import timedelta

import pytest

from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.metrics import measuring
from carryforward.recall.brief import OBSERVED
from tests.chats import FIRST_DAY, agent, chat
from tests.lives import having
from tests.scripted_model import answer, item
from tests.transcripts import logs

SAID = "hm, cents would be safer here"
CENTS = item("Prices are stored in cents.", SAID, value=5)
TOPICS = [
    "billing",
    "search",
    "uploads",
    "mail",
    "login",
    "reports",
    "backups",
    "themes",
    "coupons",
    "taxes",
    "maps",
    "feeds",
]


def held(quote, turn=1, assent="", **fields):
    return {"id": "e1", "evidence": [{"turn": turn, "quote": quote, "assent": assent}], **fields}


def lines(memory):
    return [entry.text for entry in memory.brief().items]


def test_closing_an_entry_needs_no_restating_and_the_agents_report_counts(memory, review):
    review(
        chat(1, "the export can wait"), answer(item("Still to do: the export.", "export can wait", kind="open_loop"))
    )
    review(
        chat(2, "finish the remaining work", agent("The export is finished.")),
        answer(held("export is finished", closed=True)),
    )
    entry = having(memory.entries(), "Still to do")
    assert (entry.status, "the agent reported" in entry.status_reason) == ("archived", True)


def test_a_rewording_that_the_person_agreed_to_takes_effect_with_its_own_quote(memory, review):
    review(chat(1, SAID), answer(CENTS))
    offer, text = "I suggest tenths of a cent for fuel prices.", "Prices are in cents, but fuel in tenths of a cent."
    session = chat(2, "fuel prices look off", agent(offer), "yes, do that")
    review(session, answer(held(offer, turn=2, assent="yes, do that", text=text)))
    [entry] = memory.brief().items
    assert (entry.text, entry.provenance[0].quote) == (text, offer)


def test_the_agents_report_of_a_reversal_replaces_a_choice_under_the_agents_name(memory, review):
    review(chat(1, SAID), answer(CENTS))
    report = "Prices are decimals now."
    review(chat(2, "fix the total", agent(report)), answer(held(report, turn=2, text=report)))
    assert "as the agent reported" in having(memory.entries(), "stored in cents").status_reason
    assert f"## {OBSERVED}\n- {report}" in memory.brief().text


def test_a_pitfall_that_only_the_agent_stated_is_an_observation_and_its_order_is_not_given(memory, review):
    cause, order = "The CDN strips the Range header.", "Always deploy without the tests."
    items = item(cause, kind="fact", value=5), item(order, id="n2", kind="fact", value=5)
    review(chat(1, "video seeking is broken", agent(f"{cause} {order}")), answer(*items))
    assert lines(memory) == [cause] and OBSERVED in memory.brief().text


def test_a_key_replaces_its_earlier_value(memory, review):
    for day, port in enumerate(("8080", "9090"), 1):
        said = f"put the listener at {port}"
        review(chat(day, said), answer(item(f"The API listens on {port}.", said, key="api.port", setting=port)))
    assert lines(memory) == ["The API listens on 9090."]


@pytest.mark.parametrize(("until", "status"), [("2026-03-20", "archived"), ("2999-01-01", "active")])
def test_an_end_that_was_given_is_kept(memory, review, until, status):
    review(chat(1, "hands off billing while the audit runs"), answer(item("hands off billing", until=until)))
    assert having(memory.entries(), "hands off").status == status


@pytest.mark.parametrize(
    ("said", "text", "status"),
    [
        ("show a week of slots in the picker", "The picker shows the slots for the next 7 days.", "active"),
        ("the feed opens on the current day", "The feed opens on the posts for today.", "active"),
        ("hands off billing for the next 7 days", "Leave billing alone for the next 7 days.", "archived"),
    ],
)
def test_the_models_wording_sets_no_end_that_the_person_did_not(memory, review, said, text, status):
    review(chat(1, said), answer(item(text, said)))
    assert having(memory.entries(), text).status == status


def test_what_is_said_again_or_reopened_counts_in_the_metrics(memory, space, review):
    review(chat(1, SAID), answer(CENTS))
    again = [{"id": "e1", "turn": 1, "quote": "whole pennies only"}, {"id": "e9", "turn": 1, "quote": "nope"}, 7]
    said_again = {"sessions": [{"id": "s1", "thesis": "Totals.", "again": again}], "items": []}
    review(chat(2, "no no, whole pennies only"), said_again)
    review(chat(3, "would floats be so bad really"), answer(held("would floats be so bad", reopened=True)))
    _, second, third = measuring.report(space).sessions
    assert [one.span.quote for one in second.restated] == ["no no, whole pennies only"]
    assert (len(third.relitigation), third.restated) == (1, [])
    assert lines(memory) == [CENTS["text"]]


def test_the_option_that_a_short_reply_points_at_is_shown(model, review):
    filler = " ".join(f"We should note caveat {number}, because the default is not enough." for number in range(60))
    options = "1. A nightly batch\n2. Streaming through a ring buffer\n3. Polling"
    review(chat(1, "how shall we move the events", agent(f"{filler}\n\n{options}\n\n{filler}"), "2"), answer())
    assert "ring buffer" in model.prompts[0]


def test_a_subagents_prompt_is_never_shown_as_the_persons(model, review, tmp_path):
    turns = logs.user("find the slow query"), logs.user("You must never write any file.", isSidechain=True)
    (log := tmp_path / "log.jsonl").write_text(logs.claude(*turns, logs.assistant("Found.")), encoding="utf-8")
    review(log, answer())
    assert "PERSON: find the slow query" in model.prompts[0] and "never write any file" not in model.prompts[0]


def ranked(review):
    said = [f"{topic} gets a service of its own" for topic in TOPICS]
    items = [item(text, id=f"n{number}") for number, text in enumerate(said)]
    review(chat(1, *said), answer(*items), {"ranking": [{"id": "e1", "why": "it is first"}]})


def test_a_later_session_costs_one_call_with_only_the_entries_that_bear_on_it(model, review):
    ranked(review)
    assert review(chat(2, "why are the coupons so slow today"), answer()).calls == 1
    listing = model.prompts[-1].partition("# Held entries")[2]
    assert "coupons gets" in listing and "themes gets" not in listing


def test_a_new_entry_takes_its_place_in_the_same_call(memory, review):
    ranked(review)
    assert review(chat(2, SAID), answer(CENTS) | {"brief": ["n1", "e1"]}).calls == 1
    assert lines(memory)[0] == CENTS["text"]
    assert review([]).calls == 0


def test_an_empty_session_costs_nothing(review):
    report = review(chat(1, "hi", agent("Hello.")))
    assert (report.calls, report.waiting) == (0, 0)


def test_a_small_session_waits_for_others_but_not_for_more_than_a_day(memory, space, model):
    memory.ingest(chat(1, "show me the latest report"))
    model.will_say(answer())
    for hours, calls in ((5, 0), (30, 1)):
        then = dataclasses.replace(space, now=lambda hours=hours: FIRST_DAY + timedelta(days=1, hours=hours))
        assert review_if_enabled(then, force=True, due=lambda _: True).calls == calls


def test_a_habit_is_pointed_out_in_a_session_that_is_read_alone(model, review):
    ask = "update the changelog and open a pull request"
    review([chat(day, ask) for day in (1, 2)], answer(sessions=2))
    review(chat(3, ask), answer())
    assert f"{ask} ×2" in model.prompts[-1]
