import pytest

from carryforward.entries.steps import Restore, Retire
from tests.lives import active, day, having, lived, wrote

NPM, PNPM = "Always use npm.", "We've moved to pnpm."


def test_a_restatement_reinforces():
    (entry,) = lived("Always use pnpm.", "Our package manager is pnpm.")
    assert (entry.said_in, len(entry.provenance)) == (2, 2)


def test_a_replacement_points_both_ways_and_dates_both():
    entries = lived(NPM, PNPM)
    old, new = having(entries, NPM), having(entries, PNPM)
    assert (old.status, old.superseded_by, new.supersedes) == ("superseded", new.id, (old.id,))
    assert (old.valid_from, old.valid_to, new.valid_from, new.valid_to) == (day(0), day(1), day(1), None)


def test_a_refinement_takes_over_and_the_vaguer_words_then_only_reinforce():
    entries = lived("We use Postgres.", "We use Postgres 16.", "We use Postgres.")
    assert [entry.value for entry in active(entries)] == ["postgres 16"]
    assert "refined" in next(entry.status_reason for entry in entries if entry.status == "superseded")


def test_a_set_grows_and_loses_only_the_member_that_is_denied():
    said = ["I'm allergic to peanuts.", "I'm also allergic to shellfish."]
    assert len(active(lived(*said))) == 2
    entries = lived(*said, "I'm not allergic to peanuts after all.")
    assert [having(entries, text).status for text in (said[0], "shellfish")] == ["superseded", "active"]


def test_going_back_makes_a_new_version():
    entries = sorted(lived(NPM, PNPM, "We've gone back to npm."), key=lambda entry: entry.valid_from)
    assert [(entry.value, entry.status) for entry in entries] == [
        ("npm", "superseded"),
        ("pnpm", "superseded"),
        ("npm", "active"),
    ]


@pytest.mark.parametrize("later", ["My colleague says we moved to yarn.", "Maybe we should switch to yarn."])
def test_lower_authority_never_replaces_higher(later):
    assert [entry.text for entry in active(lived(NPM, later))] == [NPM]


def test_a_doubtful_conflict_waits_and_the_person_settles_it_either_way():
    said = ["We use Postgres.", "We also use MongoDB."]
    held, doubted = (having(lived(*said), name) for name in ("Postgres", "MongoDB"))
    assert (held.status, doubted.status) == ("active", "proposed")
    assert (held.conflicts_with, doubted.conflicts_with) == ((doubted.id,), (held.id,))
    for step, winner in ((Restore, doubted), (Retire, held)):
        (entry,) = active(lived(*said, changes=[wrote(day(5), step(target=doubted.id))]))
        assert (entry.id, entry.conflicts_with) == (winner.id, ())


def test_a_choice_that_was_argued_down_becomes_a_rejected_path():
    entries = lived("We use Jest.", "We switched to Vitest because Jest was too slow.")
    (rejected,) = [entry for entry in active(entries) if entry.kind == "rejected"]
    assert rejected.value == "jest" and "too slow" in rejected.text
    for later in ("We switched to Vitest.", "We switched to Vitest because Mocha was too slow."):
        assert all(entry.kind != "rejected" for entry in lived("We use Jest.", later))


def test_a_rejected_path_does_not_go_on_recommending_a_choice_that_was_replaced():
    entries = lived("We use Jest.", "We switched to Vitest because Jest was too slow.", "We've moved to Mocha.")
    assert {entry.text for entry in active(entries)} == {"Do not go back to jest.", "We've moved to Mocha."}


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Always write docstrings for private functions.", "Never write docstrings for private functions."),
        ("Never push directly to main.", "It's fine to push directly to main now."),
        ("We always use Quillpad for the release notes.", "We no longer use Quillpad."),
        ("Always use Inkwell for the release notes.", "From now on, always use Quillpad for the release notes."),
        ("Always keep module mod_11 free of imports.", "Always keep module mod_12 free of imports instead."),
        ("Remember that the heading font is Lato.", "Remember that the heading font is Inter."),
        ("We use rebase as the merge strategy.", "Let's switch the merge strategy to squash."),
        ("We use en-GB as our default locale.", "The default locale is en-US now."),
        ("I'm vegetarian.", "I eat meat again."),
        ("I eat fish.", "I'm vegan now."),
    ],
)
def test_a_later_sentence_ends_one_that_does_not_share_its_key(first, later):
    entries = lived(first, later)
    assert having(entries, first).superseded_by == having(entries, later).id


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Never push directly to main.", "Never push directly to release."),
        ("Always write docstrings for public functions.", "Never write docstrings for private functions."),
        ("We use Postgres.", "Use SQLite for the tests."),
        ("Always use pnpm.", "Use npm until Friday."),
    ],
)
def test_a_later_sentence_on_the_same_topic_ends_nothing(first, later):
    assert having(lived(first, later), first).status == "active"


@pytest.mark.parametrize(
    "rule",
    [
        "From now on, always keep module mod_{} free of imports.",
        "From now on, always keep module Alpha{} free of imports.",
        "From now on, always write type hints in mod_{}.",
        "From now on, never send customer data to Vendor{}.",
    ],
)
def test_one_rule_for_many_subjects_holds_for_each(rule):
    said = [rule.format(number) for number in range(8, 14)]
    assert sorted(entry.text for entry in active(lived(*said))) == sorted(said)


@pytest.mark.parametrize(
    "later",
    [
        "Remember that the base image is 200 MB.",
        "Remember that the base image is huge.",
        "Remember that the worker's base image is Debian.",
        "Use Debian as the base image for the benchmark.",
        "Don't use Debian as the base image.",
        "If the base image is Debian, install with apt.",
        "Should we change the base image to Debian?",
        "You changed the base image to Debian.",
        "Remember that the base image is Alpine 3.21.",
    ],
)
def test_other_words_about_a_role_do_not_end_what_fills_it(later):
    first = "We always use Alpine as the base image."
    assert having(lived(first, later), first).superseded_by is None
