import re
from datetime import date

import pytest

from carryforward.claims import conditions, markers, parsing
from carryforward.text import sentences


def read(text):
    return parsing.read(sentences.split(text), "")


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("We've moved to pnpm.", "project.package_manager", "pnpm"),
        ("The docs site is built with npm.", "docs_site.package_manager", "npm"),
        ("Mocha's been replaced by vitest.", "project.test_runner", "vitest"),
        ("Private methods get a `p_` prefix.", "private_method_name.prefix", "p_"),
        ("Give the constants names in UPPER_SNAKE_CASE.", "constant_name.case", "UPPER_CASE"),
        ("The request timeout should be 30 seconds.", "request.timeout", "30s"),
        ("Today was my first day at Orchard Health.", "user.employer", "orchard health"),
        ("I have gone fully vegetarian this year.", "user.diet", "vegetarian"),
        ("My doctor says I have coeliac disease.", "user.health", "coeliac"),
        ("No more long explanations please.", "user.answer_length", "short"),
        ("My number is 555 0100 221.", "user.phone", "555 0100 221"),
        ("We renamed the default branch to trunk.", "default.branch", "trunk"),
        ("The staging URL is https://pre.example.com.", "staging.url", "https://pre.example.com"),
        ("The API runs on port 8000.", "api.port", "8000"),
        ("We upgraded to Python 3.12.", "python.version", "3.12"),
        ("Keep lines under 100 characters.", "line.length", "100"),
    ],
)
def test_a_statement_is_reduced_to_a_key_and_a_value(text, key, value):
    (claim,) = read(text)
    assert (claim.key, claim.value, claim.negated, claim.hearsay) == (key, value, False, False)


@pytest.mark.parametrize(
    ("text", "attribute", "value"),
    [
        ("I work for Initech.", "employer", "initech"),
        ("I've been at Initech for two years.", "employer", "initech"),
        ("My new employer is Globex.", "employer", "globex"),
        ("I've accepted an offer from Globex.", "employer", "globex"),
        ("Joining Globex next week.", "employer", "globex"),
        ("I joined Globex.", "employer", "globex"),
        ("Left Initech for Globex.", "employer", "globex"),
        ("I'm with Globex these days.", "employer", "globex"),
        ("I am now at Globex.", "employer", "globex"),
        ("I work as a data analyst.", "role", "data analyst"),
        ("I'm a designer.", "role", "designer"),
        ("Got promoted to staff engineer.", "role", "staff engineer"),
        ("Our new flat is at 9 Quay Road.", "address", "9 quay road"),
        ("We're based in Ely.", "city", "ely"),
        ("I relocated to Ely.", "city", "ely"),
        ("We've moved to Glasgow.", "city", "glasgow"),
        ("Our new flat is in Ely.", "city", "ely"),
        ("Home is Austin.", "city", "austin"),
        ("I take the bus to work.", "commute", "take the bus"),
        ("I went vegan.", "diet", "vegan"),
        ("Pescatarian these days.", "diet", "pescatarian"),
        ("I can't have dairy.", "intolerances", "dairy"),
        ("I'm lactose intolerant.", "intolerances", "lactose"),
        ("I have a sesame allergy.", "intolerances", "sesame"),
        ("I've gone back to eating fish.", "eats", "fish"),
        ("I keep kosher.", "eats", "kosher"),
        ("I switched to Emacs.", "editor", "emacs"),
        ("Always answer in German.", "answer_language", "german"),
        ("Call me Kit.", "name", "kit"),
        ("My email is kit@example.com.", "email", "kit@example.com"),
        ("My wife is Ana.", "partner", "ana"),
        ("My daughter is Mia.", "family", "mia"),
        ("My salary is 50k.", "salary", "50k"),
    ],
)
def test_a_fact_about_the_person_is_theirs_alone(text, attribute, value):
    (claim,) = read(text)
    assert (claim.key, claim.value, claim.scope, claim.negated) == (f"user.{attribute}", value, "user", False)


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("I resigned from Initech.", "user.employer", "initech"),
        ("I no longer live in Ely.", "user.city", "ely"),
        ("I stopped being vegan.", "user.diet", "vegan"),
        ("I gave up coffee.", "user.eats", "coffee"),
        ("I no longer have migraines.", "user.health", "migraines"),
        ("Ana and I split up.", "user.partner", "ana"),
    ],
)
def test_a_fact_can_be_taken_back(text, key, value):
    (claim,) = read(text)
    assert (claim.key, claim.value, claim.negated) == (key, value, True)


@pytest.mark.parametrize(
    "text",
    [
        "Clear out the scratch directory `_tmp-out/{name}/` and the `dist/` folders afterwards.",
        "I forget what the index was called, but it did start with an 'e'.",
        "The vendor's SDK has camelCase variables.",
        "Our customers install it with npm.",
        "To use Sass, install the plugin first.",
        "Should we switch to bun?",
        "Use npm just this once.",
        "Use bash for that step.",
        "Write a story where I live in Tokyo.",
        "My sister works at Globex.",
        "I used to work at Hooli.",
        "My dad got a job at Globex.",
        "Make the API responses more verbose.",
        "When I open the cart: nothing happens, then it spins, then it crashes.",
        "Remember the last tab that was open, and show it first.",
        "Remember to push the branch.",
        "Remember that we have now checked two of the files.",
        "These are things that the planner should keep in mind.",
        'I ran the bot with "Remember this: the word is plum" and it failed.',
        "Put the summary in a file for future reference.",
        "Save that file under docs.",
        "Never mind the warning.",
    ],
)
def test_what_only_looks_like_a_claim_is_none(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Drafting a lease today, and btw I'm allergic to sesame, bear that in mind.", "I'm allergic to sesame"),
        ("Fix the footer of the cart page, and remember that prices include tax.", "Prices include tax"),
    ],
)
def test_a_marker_binds_to_its_own_clause(text, kept):
    (claim,) = read(text)
    assert claim.marked and claim.text.startswith(kept)


def test_a_sentence_with_two_claims_is_split_without_a_new_name_or_value():
    text = "Start function names with `do_` and end attribute names with `_at`."
    found = read(text)
    assert [claim.text for claim in found] == ["Function names start with `do_`.", "Attribute names end with `_at`."]
    assert all(value in text for claim in found for value in re.findall("`.*?`", claim.text))


def test_the_same_for_another_thing():
    found = read("End field names with `_f`. Do the same for columns.")
    assert [(claim.key, claim.value) for claim in found] == [("field_name.suffix", "_f"), ("column_name.suffix", "_f")]


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("Forget my old address.", "my old address"),
        ("Oh and please delete my phone number from your memory.", "my phone number"),
        ("Forget everything I told you about Quillpad.", "Quillpad"),
        ("Forget the cache for now.", ""),
        ("Forget my last message.", ""),
        ("Forget what I said about caching.", ""),
        ("Don't forget my birthday.", ""),
        ("Delete my branch.", ""),
    ],
)
def test_a_request_to_forget_is_told_from_leaving_something_aside(text, what):
    request = markers.to_forget(text)
    assert (request.forget if request else "") == what


@pytest.mark.parametrize(
    ("text", "on", "value"),
    [
        ("No deploys until Friday.", "date", "2026-03-06"),
        ("No deploys until 3 January.", "date", "2027-01-03"),
        ("No deploys until 2026-02-31.", "date", "2026-02-28"),
        ("Skip the slow tests for the next three sessions.", "sessions", "3"),
        ("Keep the flag off until feat/cart is merged.", "branch", "feat/cart"),
        ("Skip the linter on this branch.", "branch", "spike"),
        ("Use the stub until db/schema.sql changes.", "file_changed", "db/schema.sql"),
        ("Keep the shim as long as old.py exists.", "file_gone", "old.py"),
        ("Hold off on the launch until legal signs off.", "words", "legal signs off"),
    ],
)
def test_a_statement_sets_its_own_end(text, on, value):
    end = conditions.ends(text, date(2026, 3, 2), "spike")
    assert (end.on, end.value) == (on, value)


@pytest.mark.parametrize(
    ("text", "bounded"),
    [
        ("Always leave a summary for the next session.", False),
        ("Keep a changelog entry for the next week's release.", False),
        ("Never cache prices for this session’s user.", False),
        ("Always look for today's log first.", False),
        ("No deploys until Friday's release.", True),
        ("I have to ask for this session after session.", False),
        ("For the next session, skip the slow tests.", True),
        ("Skip the slow tests just for the next session.", True),
        ("Skip the slow tests for the next session only.", True),
        ("Skip the slow tests for this session.", True),
    ],
)
def test_a_time_that_names_a_thing_or_a_reader_is_no_end(text, bounded):
    assert conditions.is_bounded(text) == bounded
