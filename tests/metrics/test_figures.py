"""Histories in which each figure has a known value. What was delivered is written straight to the journal."""

from datetime import timedelta

import pytest

from carryforward.capture.ingest import ingest
from carryforward.consolidating import consolidate
from carryforward.edits import writing
from carryforward.entries.entry import Author
from carryforward.entries.steps import Amend, Keep
from carryforward.kinds import Authority
from carryforward.metrics import measuring
from carryforward.review.undo_log import undo
from carryforward.store import archive
from carryforward.store.usage import Delivered, Injected, ModelUsed
from tests.chats import FIRST_DAY, agent, chat
from tests.lives import wrote
from tests.scripted_model import ScriptedModel, answer
from tests.work import edit

CENTS = "Always store money amounts as integer cents, never as floats."
CENTS_AGAIN = "No, money amounts must always be integer cents here, because floats drift."
PNPM = "We use pnpm instead of npm, because of workspaces."
LOCKS = "Always take advisory locks instead of failing, and never use Redis, because we run one service."
TASK = "Add a refund total to the receipt."


def history(space, *sessions, every=1):
    ingest(space, [chat(day * every, *turns) for day, turns in enumerate(sessions)])


def entry(space, words):
    return next(one for one in space.entries() if words in one.text and one.kind != "rejected")


def session_id(space, day):
    with space.database.reading() as connection:
        return next(one.session_id for one in archive.every(connection, space.project) if f"{day:03}." in one.source)


def deliver(space, day, *words, minute=0, read="brief"):
    time, items = FIRST_DAY + timedelta(days=day, minutes=minute), {entry(space, one).id: () for one in words}
    space.record(Delivered(time=time, client="claude", session=session_id(space, day), read=read, items=items))
    consolidate(space)


def counted(space, name):
    rate = measuring.report(space).rates[name]
    return rate.count, rate.of


@pytest.mark.parametrize("again", [CENTS_AGAIN, CENTS, "I already said that money amounts go in integer cents."])
def test_a_repeat_is_a_miss_unless_the_entry_was_brought(space, again):
    history(space, [CENTS], [TASK, agent("I used a float."), again])
    [missed] = measuring.report(space).sessions[1].missed
    assert (missed.earlier.quote, missed.span.quote in again) == (CENTS, True)
    assert counted(space, "missed") == (1, 2)
    deliver(space, 1, "cents", minute=2, read="cue")
    assert counted(space, "missed") == (1, 2), "the restatement itself set it off"
    space.record(
        Delivered(time=FIRST_DAY, client="claude", session=session_id(space, 1), read="brief", items={missed.entry: ()})
    )
    assert counted(space, "missed") == (0, 2)
    assert len(measuring.report(space).sessions[1].restated) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Run the tests and commit.", "Run the tests and commit."),
        (PNPM, "We use yarn instead of npm, because of workspaces."),
        (CENTS, "Always write dates in the logs as UTC, never as local time."),
    ],
)
def test_an_errand_a_change_of_mind_and_another_rule_are_no_repeats(space, first, second):
    history(space, [first], [second])
    assert measuring.report(space).sessions[1].restated == []


def test_a_conversation_that_was_saved_twice_repeats_nothing(space):
    task = "Add a {} column to the weekly sales export, with its heading, width and total."
    tasks = list(map(task.format, ("tax", "fee", "tip")))
    history(space, [*tasks, CENTS], [*tasks, CENTS, TASK])
    assert measuring.report(space).sessions[1].restated == []


def test_false_carry_is_the_share_of_given_entries_that_never_came_up(space):
    history(space, [CENTS, PNPM], [TASK, agent(f"Noted: {PNPM}"), *edit("receipt.py", new="amount_cents: integer")])
    assert measuring.report(space).rates["false"].value is None
    deliver(space, 1, "cents", "pnpm")
    assert counted(space, "false") == (1, 2)
    assert measuring.report(space).sessions[1].false[0].entry == entry(space, "pnpm").id


@pytest.mark.parametrize(
    ("turn", "what"),
    [
        (agent("I suggest we use npm for the new package."), "the agent proposed a rejected path again"),
        (agent("Should we reconsider pnpm for this repository?"), "the agent reopened a decision"),
        ("Should we reconsider pnpm?", "you reopened a decision"),
        (agent("I will use pnpm instead of npm for the new package."), None),
        (agent("We could use Redis to cache the receipt."), "the agent proposed a rejected path again"),
        (agent("Let me try failing early."), None),
        (agent("I will not use npm here."), None),
        (agent("The npm registry was slow, so the install took a while."), None),
    ],
)
def test_relitigation(space, turn, what):
    history(space, [turn, PNPM, LOCKS], [TASK, turn, turn])
    found = [one.what for session in measuring.report(space).sessions for one in session.relitigation]
    assert found == [what] * bool(what)


def test_the_edit_rate_counts_the_persons_fixes_once_each(space):
    history(space, [CENTS, PNPM], [TASK])
    writing.reword(space, entry(space, "cents").id, "Always store money amounts as whole cents, never as floats.")
    writing.remember(space, "Never log card numbers.", pin=True)
    writing.remember(space, "The importer is slow on Mondays.", Author(Authority.AGENT))
    dropped = writing.keep(space, entry(space, "pnpm").id, False)
    assert [one.what for one in measuring.report(space).sessions[1].edits] == [
        "you reworded it",
        "you added it",
        "you dropped it",
    ]
    undo(space, dropped.id)
    assert counted(space, "edits") == (2, 2)


def test_the_bill(space, monkeypatch):
    # Four sessions of 1,000 tokens, ten days apart.
    history(space, *([f"{day} {'word ' * 800}"[:3999] + "."] for day in range(4)), every=10)
    space.record(
        *(Injected(time=FIRST_DAY, session=session_id(space, day), tokens=100) for day in (10, 30)),
        ModelUsed(time=FIRST_DAY, input_tokens=4000, output_tokens=400),
    )
    monkeypatch.setenv("CARRY_METRICS_WINDOW", "2500")  # of an earlier release, and ignored
    monkeypatch.setenv("CARRY_METRICS_OUTPUT_PRICE", "50")
    bill = measuring.report(space, price=10).bill
    assert (bill.injected, bill.sessions, bill.sessions_a_month) == (200, 2, 3)
    assert (bill.monthly_tokens, bill.monthly_cost) == (3 * (100 + 1000 + 100), 0.048)
    assert measuring.report(space).bill.monthly_cost is None


def test_a_models_tokens_are_billed(space, carry, monkeypatch):
    model = ScriptedModel(monkeypatch)
    model.will_say(answer())
    carry("ingest", "--llm", "--project", "shop", chat(1, CENTS, agent("Understood.")))
    bill = measuring.report(space).bill
    assert bill.model_calls == 1
    assert bill.model_input == pytest.approx(len(model.prompts[0]) / 4, rel=0.2)


def test_a_miss_raises_the_entry_and_widens_its_triggers(space):
    history(space, [CENTS, PNPM], [TASK, agent("I used a float."), CENTS_AGAIN])
    name = measuring.report(space).sessions[1].missed[0].entry
    before = next(one for one in space.entries() if one.id == name)
    deliver(space, 1, "pnpm")
    after = next(one for one in space.entries() if one.id == name)
    assert after.carry_value > before.carry_value
    assert "say it again" in after.reasons["carry_value"][0]
    assert {"refund", "receipt"} <= set(after.bring_when) - set(before.bring_when)
    with writing.planning(space, Author()) as plan:
        writing.submit(space, plan, [Amend(target=name, carry_value=2.0, bring_when=("ledger",))], Author())
    own = next(one for one in space.entries() if one.id == name)
    assert (own.carry_value, own.bring_when) == (2.0, ("ledger",))


def test_a_pin_raises_the_carry_value_and_a_drop_lowers_it(space):
    history(space, [CENTS, PNPM])
    cents, pnpm = entry(space, "cents"), entry(space, "pnpm")
    space.record(*(wrote(space.now(), Keep(target=one.id, keep=one is cents)) for one in (cents, pnpm)))
    consolidate(space)
    assert entry(space, "cents").carry_value > cents.carry_value
    assert entry(space, "pnpm").carry_value < pnpm.carry_value


def test_the_replay_uses_only_the_past_and_claims_no_saving(space, carry, monkeypatch):
    history(space, [CENTS], [TASK, agent("I used a float."), CENTS_AGAIN])
    [repeat] = measuring.replayed(space).repeats
    assert (repeat.carried, repeat.line) == (True, CENTS)
    printed = carry("metrics", "--replay", "--project", "shop").out
    assert "1 would have been carried" in printed
    assert "not measured" in printed
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "0")
    assert carry("metrics", "--replay", "--json", "--project", "shop").json["carried"] == 0


def test_a_transcript_that_grows_is_measured_again(space):
    history(space, [TASK, *(work := edit("receipt.py"))])
    assert measuring.report(space).sessions[0].recovery.stood
    history(space, [TASK, *work, "No, that is the wrong file."])
    assert not measuring.report(space).sessions[0].recovery.stood


def test_every_figure_is_defined_counted_and_opens(space, carry, request):
    assert "nothing to measure" in carry("metrics", "--project", "shop").out
    history(space, [CENTS], [TASK, *edit("receipt.py"), f"{CENTS_AGAIN} \x1b[31m[bold]"])
    printed = carry("metrics", "--project", "shop").out
    assert "Too few sessions" in printed
    assert "0.50 a session (1 in 2 sessions" in printed
    manual = (request.config.rootpath / "docs" / "page.md").read_text(encoding="utf-8")
    for name, definition in carry("metrics", "--json", "--project", "shop").json["definitions"].items():
        assert definition in printed
        assert definition in manual
        assert definition in carry("metrics", name, "--project", "shop").out
    opened = carry("metrics", "recovery", "--project", "shop").out
    assert "[bold]" in opened
    assert "\x1b" not in opened
    ref = next(word for word in opened.split() if "#L" in word)
    assert "receipt.py" in carry("show", ref, "--project", "shop").out
