from carryforward.store.records import Opened
from tests.lives import active, day, having, lived
from tests.work import edit

ERRANDS = [f"Look at ticket {number}." for number in range(70)]
CHOICE = "We decided to keep the totals of shop/ledger.py in one table, because joins made the report slow."


def lasting(entries):
    return [entry.text for entry in active(entries) if entry.tier == "long_term"]


def test_a_marker_keeps_the_statement_that_it_is_about():
    entries = lived("Debugging a Spark job. Also I'm vegetarian, keep that in mind")
    assert [(entry.text, entry.tier) for entry in entries] == [("I'm vegetarian, keep that in mind", "long_term")]


def test_a_marker_promotes_what_no_key_fits_and_may_follow_it():
    entries = lived("Tidy the imports. The greenhouse key hangs behind the shed door. Remember that.")
    assert lasting(entries) == ["The greenhouse key hangs behind the shed door."]


def test_a_procedure_stays_whole_and_in_order_and_is_replaced_whole():
    taught = "Here's how I close the month:\n1. Export the ledger.\n2. Reconcile the bank feed.\n3. Lock the period."
    (entry,) = lived(taught)
    assert (entry.kind, entry.tier) == ("procedure", "long_term")
    assert entry.text.endswith("(1) Export the ledger. (2) Reconcile the bank feed. (3) Lock the period.")
    later = "This is how I close the month: first chase the invoices, then lock the period."
    assert lasting(lived(taught, later)) == [later]


def test_a_passing_event_and_a_request_do_not_last():
    assert not lasting(lived("We're off to Spain next week!", "Run my release routine for version 4."))


def test_a_hedge_stays_and_settles_nothing():
    (entry,) = lived("Maybe we should move to pnpm.")
    assert entry.text.startswith("Maybe") and entry.tier != "long_term"


def test_a_third_party_keeps_low_authority():
    (entry,) = lived("My colleague says we use yarn.")
    assert (entry.authority, entry.text) == ("hearsay", "My colleague says we use yarn.")
    assert entry.tier != "long_term"


def test_repetition_across_sessions_promotes_but_not_within_one():
    assert having(lived([CHOICE, CHOICE]), "totals").tier == "working"
    entry = having(lived(CHOICE, CHOICE), "totals")
    assert (entry.tier, entry.said_in) == ("long_term", 2)


def test_use_promotes_and_is_counted_apart_from_repetition():
    work = [[errand, *edit("shop/ledger.py")] for errand in ERRANDS[:3]]
    entry = having(lived(CHOICE, *work), "totals")
    assert (entry.tier, entry.said_in, entry.last_used) == ("long_term", 1, "day-3")


def test_an_unused_entry_fades_by_sessions_and_not_by_days():
    assert having(lived(CHOICE, now=day(900)), "totals").status == "active"
    assert having(lived(CHOICE, *ERRANDS[:59]), "totals").status == "active"
    entry = having(lived(CHOICE, *ERRANDS[:60]), "totals")
    assert (entry.status, entry.valid_to) == ("archived", None)


def test_sessions_without_a_person_age_nothing():
    scripted = [[{"role": "assistant", "content": errand}] for errand in ERRANDS]
    assert having(lived(CHOICE, *scripted), "totals").status == "active"


def test_a_rule_that_is_obeyed_in_silence_does_not_fade():
    assert having(lived("Never commit the lockfile by hand.", *ERRANDS), "lockfile").status == "active"


def test_an_entry_that_was_never_delivered_comes_back_when_it_is_touched_or_opened():
    faded = having(lived(CHOICE, *ERRANDS), "totals")
    assert faded.status == "archived"
    assert having(lived(CHOICE, *ERRANDS, ["Tidy up.", *edit("shop/ledger.py")]), "totals").status == "active"
    opened = Opened(time=day(70), target=faded.id)
    assert having(lived(CHOICE, *ERRANDS, changes=[opened]), "totals").status == "active"
