"""Lasting statements as people type them, from a transcript to the entries."""

from pathlib import Path

import pytest

from tests.chats import agent, chat
from tests.transcripts import logs


def only(memory, word):
    (entry,) = [entry for entry in memory.entries() if word in entry.text]
    return entry


def briefed(memory):
    return [entry.text for entry in memory.brief().items]


def claude(*records):
    Path("log.jsonl").write_text(logs.claude(*records), encoding="utf-8")
    return "log.jsonl"


def test_a_rule_at_the_end_of_a_task_is_kept_without_the_task(memory):
    memory.ingest(chat(1, "Fix the footer, and dates should be shown in the viewer's time zone on every page."))
    assert briefed(memory) == ["dates should be shown in the viewer's time zone on every page."]


@pytest.mark.parametrize(
    "said",
    [
        "今後は必ず新しいブランチを作ってからコミットしてください。",
        "以后所有的错误信息都必须用英文，因为日志要给海外团队看。",
    ],
)
def test_rules_in_other_languages_are_carried_in_the_persons_words(memory, said):
    memory.ingest(chat(1, "Run the tests.", agent("They pass."), said, agent("OK.")))
    assert briefed(memory) == [said]


def test_words_in_a_rejected_tool_call_are_the_persons(memory):
    refusal = f"{logs.REFUSED} To tell you how to proceed, the user said:\nwe never force-push, others pull this branch"
    push = logs.tool_use("Bash", {"command": "git push -f"})
    memory.ingest(claude(logs.user("Ship it."), push, logs.tool_result(refusal, error=True)))
    entry = only(memory, "force-push")
    assert entry.authority == "person"
    assert "a rejected tool call" in entry.reasons["salience"]


OPTIONS = """There are two ways:

1. Keep the sessions in signed cookies, so that no server state is needed.
2. Keep the sessions in the database, so that they can be revoked at any time.

Which do you prefer?"""


def test_a_number_accepts_that_option_and_no_other(memory):
    memory.ingest(chat(1, "Add login.", agent(OPTIONS), "2", agent("Done.")))
    (entry,) = [entry for entry in memory.entries() if entry.authority == "accepted"]
    assert entry.text == "Agreed: Keep the sessions in the database, so that they can be revoked at any time."


@pytest.mark.parametrize(("reply", "accepts"), [("yes", True), ("yes, but not now", False), ("ok, fix the CSS", False)])
def test_only_a_plain_yes_accepts_a_proposal(memory, reply, accepts):
    proposal = "I recommend that we always store prices as integer cents, because floats lose money. Shall I?"
    memory.ingest(chat(1, "Totals are off.", agent(proposal), reply, agent("Done.")))
    assert any(entry.authority == "accepted" and "cents" in entry.text for entry in memory.entries()) is accepts


def test_an_unfinished_to_do_is_the_agents_open_loop_and_stays_out_of_the_brief(memory):
    todos = [
        {"content": "Add the refund endpoint", "status": "completed"},
        {"content": "Backfill the ledger for old refunds", "status": "pending"},
    ]
    memory.ingest(
        claude(logs.user("Refunds next."), logs.tool_use("TodoWrite", {"todos": todos}), logs.tool_result(""))
    )
    entry = only(memory, "Left unfinished")
    assert (entry.kind, entry.authority, "ledger" in entry.text) == ("open_loop", "agent", True)
    assert briefed(memory) == []


@pytest.mark.parametrize(
    "turn",
    [
        "Here is the review:\n\nAll handlers must always validate their input, because clients cannot be trusted.",
        "> All handlers must always validate their input, because clients cannot be trusted.\n\nIs that so?",
        "```\nAll handlers must always validate their input, because clients cannot be trusted.\n```",
        "[lint:api] All handlers must always validate their input, because clients cannot be trusted.",
    ],
)
def test_pasted_words_are_not_the_persons(memory, turn):
    memory.ingest(chat(1, turn, agent("I see.")))
    assert not [entry for entry in memory.entries() if entry.authority == "person" and "validate" in entry.text]
    memory.ingest(chat(2, "All handlers must always validate their input, because clients cannot be trusted."))
    assert len(briefed(memory)) == 1


def test_a_pronoun_brings_the_sentence_that_it_leans_on(memory):
    memory.ingest(chat(1, "The orders table is shared with billing. It should never be altered without asking them."))
    assert "The orders table is shared with billing. It should never be altered without asking them." in briefed(memory)


@pytest.mark.parametrize(
    "said",
    [
        "We should never do that again, it must not happen.",
        "This PR should only touch the parser, because the rest must stay as it is.",
        "Create a branch, commit all the changes and push to main.",
        "Do all the necessary changes required to publish the next release.",
    ],
)
def test_what_leans_on_its_moment_or_asks_for_one_job_gets_no_line_however_often_said(memory, said):
    for day in range(4):
        chat(day, said, agent("OK."))
    memory.ingest("chats")
    assert briefed(memory) == []
