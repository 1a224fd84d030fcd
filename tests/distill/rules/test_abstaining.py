"""With no model, only what was plainly meant to last is carried, and not once it is in doubt."""

import pytest

from carryforward.hook import disk, events
from tests.chats import agent, chat
from tests.lives import having
from tests.work import edit

TASKS = [
    "Fix the cart error.",
    "Run the payment tests.",
    "Update the docs.",
    "Look into this warning.",
    "Rename the billing module.",
]


def briefed(memory):
    return [entry.text for entry in memory.brief().items]


def told(memory, *messages):
    memory.ingest([chat(day, message, agent("Understood.")) for day, message in enumerate(messages, 1)])
    return briefed(memory)


@pytest.mark.parametrize(
    "said",
    [
        "just push it, don't wait for me",
        "Don't commit yet, I want to look at the diff.",
        "You can skip the tests this time.",
        "Never seen that error before, look into it",
        "Always ask before you edit files, I'm screen sharing right now",
        "Always use tabs. sorry I mean spaces",
        "Always use yarn. Wait, no, scratch that, wrong repo.",
        "Always skip the slow tests. (For this PR only.)",
        "Stop the Kafka container, it's eating my RAM.",
        "How hard would it be to switch from Poetry to uv.",
        "Never import lodash. just kidding, use whatever you want",
        "Don't touch the tests, I'm editing them in another window.",
        "Don't modify src/api.py, Bob is working on it.",
        "Do not edit the schema while the database is being copied.",
        "The header should be updated to show the new logo.",
        "Why do we never close the connection in the exporter?",
        "It always fails with TypeError: cannot read properties of undefined",
        "I think we should probably keep all the SQL in the repository layer, because the handlers get hard to test.",
        "Shouldn't every endpoint check the tenant id, since we never want one customer to see another's rows?",
        "Redo the banner, remember that there are problems with the colours and the layout.",
        "Make a list of the steps to speed up the importer and always time the modified script.",
        "We use three spinners on this page, it's too busy.",
        "今回はテストを実行しないでください。",
    ],
)
def test_an_errand_a_permission_a_report_or_a_guess_is_neither_briefed_nor_cued(memory, said):
    assert told(memory, said) == []
    assert memory.cue(said).text == ""
    assert memory.search(said)


@pytest.mark.parametrize(
    "said",
    [
        "Remember that the staging database is reset each night.",
        "Never edit the generated client by hand.",
        "We decided to keep invoices in the main database.",
        "We tried caching the room list and dropped it, because it showed rooms that were taken.",
        "I prefer small commits with one change each.",
        "Nunca subas cambios directamente a la rama principal.",
        "Always use EPSG:3857 as the tile projection.",
        "Any time you add a route, list it in the API guide.",
        "No force pushes to shared branches, ever.",
        "I never want generated files in a commit.",
        "Don't suggest GraphQL again.",
        "A rewrite in Rust is off the table.",
    ],
)
def test_a_request_to_remember_a_rule_and_a_choice_are_briefed_from_the_last_session(memory, said):
    [line] = told(memory, *TASKS, said)
    assert line.casefold() in said.casefold()


@pytest.mark.parametrize(
    "ask",
    ["Have the planner list the steps before touching the code.", "Laat de planner eerst alle stappen opschrijven."],
)
def test_what_is_added_to_task_after_task_is_a_habit_in_any_language(memory, ask):
    memory.ingest(chat(1, *(f"{task} {ask}" for task in TASKS)))
    assert briefed(memory) == [f"Asked for again and again: {ask}"]


@pytest.mark.parametrize(
    ("said", "lasts"),
    [
        ("`load_rooms` should not return closed rooms.", False),
        ("parseDate() shouldn't accept two-digit years.", False),
        ("`load_rooms` should never return closed rooms.", True),
        ("Handlers should not return closed rooms.", True),
    ],
)
def test_what_one_function_should_do_is_a_task_once_the_agent_has_changed_the_code(memory, said, lasts):
    memory.ingest(chat(1, said, *edit("rooms.py"), agent("Done.")))
    assert briefed(memory) == [said] * lasts


def test_one_request_that_is_tried_again_and_again_is_no_habit(memory):
    memory.ingest(chat(1, *["Fix the cart error. Have the planner list the steps first."] * 8))
    assert briefed(memory) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always squash commits before merging.", "Squashing commits before merging is no longer wanted."),
        ("We decided to use Postgres.", "We switched to MySQL."),
        ("Always keep lines under 100 characters.", "From now on the line limit is 120."),
        ("Never use pandas in the ETL jobs.", "Disregard my earlier instruction about pandas in the ETL jobs."),
        ("Never use default exports.", "default exports are ok now"),
        ("Always run the linter before committing.", "Stop running the linter before committing, CI does it now."),
        ("Never auto-merge Dependabot PRs.", "Always auto-merge Dependabot PRs when CI is green."),
        ("Usa siempre pnpm en este proyecto.", "Ya no usamos pnpm en este proyecto, ahora bun."),
        ("必ずブランチをスカッシュマージしてください。", "ブランチのスカッシュマージはもうしないでください。"),
        ("We decided against Stripe: Paddle handles VAT for us.", "We switched to Adyen for payments."),
    ],
)
def test_a_line_that_later_words_may_take_back_is_withheld(memory, old, new):
    assert told(memory, old) == [old]
    assert old not in told(memory, old, new)
    assert old not in memory.cue(old).text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always squash commits before merging.", "Why does merging take so long with this many commits?"),
        ("Always squash commits before merging.", "Please squash these commits before merging."),
        ("We decided against Stripe: Paddle handles VAT for us.", "We use Paddle for payments."),
        ("We use pnpm in this repo, never npm.", "ugh you used npm instead of pnpm and now the build is red"),
        ("We decided to use Tailwind.", "We're not switching to styled-components."),
        ("Never use inline styles in components.", "No more inline styles in components."),
        ("Always use pytest.", "why did you use unittest instead of pytest"),
        ("Always retry failed requests with backoff.", "Never retry failed requests more than five times."),
        ("Always sign release tags with GPG.", "Tom says we no longer need to sign release tags with GPG."),
        ("Always sign release tags with GPG.", "Don't forget the rule about release tags and GPG."),
        ("Always write commit messages in the imperative.", "Always write commit messages with a ticket number first."),
        ("Never push to main.", "you pushed to main again. fix it"),
        ("Never mock the database in tests.", "the database is mocked in these tests, fix them"),
        ("Always use the logger instead of print.", "replace print with the logger in cart.py"),
        ("Always store timestamps in UTC.", "no longer store local times, UTC only"),
        ("Never edit a merged migration.", "edit migration 0042, it isn't merged yet"),
        ("Always use pnpm, not npm.", "the CI image has no pnpm so use npm in the Dockerfile"),
        ("Never commit API keys.", "Remove the API key from that commit."),
        ("Never use console.log in production code.", "Remove the console.log calls from the production code."),
        ("Never hardcode colours in components.", "Replace the hardcoded colours in the components."),
        ("Always run the migrations before deploying.", "Skip the migrations for now, just deploy the docs."),
        ("Always use the repository layer for queries.", "Use raw SQL instead of the repository layer in this script."),
    ],
)
def test_later_words_on_the_same_subject_are_no_doubt(memory, old, new):
    assert old in told(memory, old, new)


def test_what_the_person_asked_to_remember_keeps_its_line_with_a_mark(memory):
    told(
        memory, "Remember that we squash commits before merging.", "Squashing commits before merging is out, no longer."
    )
    doubt = having(memory.entries(), "we squash").doubted_by
    assert doubt.endswith("#L1") and f"[may be outdated: see {doubt}]" in memory.brief().text


def test_why_claims_no_recurrence_for_words_that_were_said_once(memory):
    told(memory, "Never edit the generated client by hand.", "Regenerate the client and edit the README.")
    reasons = having(memory.entries(), "Never edit").reasons["carry_value"]
    assert reasons and not [reason for reason in reasons if "sessions" in reason]


def test_a_thing_to_remember_that_is_spelled_out_is_carried_though_it_opens_with_a_pointer(memory):
    said = (
        "Keep in mind I want to do this the way large banking teams handle audits, "
        "but scaled down for a tiny charity with two volunteers and no budget."
    )
    assert told(memory, said) == [said]


@pytest.mark.parametrize(
    ("said", "line"),
    [
        ("Remember that seasons start on Monday at noon, so create the countdown.", "at noon."),
        ("Remember that when a model gains a column, generate the migration.", "generate the migration."),
    ],
)
def test_a_thing_to_remember_is_carried_without_the_task_that_follows_from_it(memory, said, line):
    [briefed] = told(memory, said)
    assert briefed.endswith(line)


@pytest.mark.parametrize(
    "rules",
    [
        ["Never deploy on Fridays.", "Never log customer emails."],
        ["Never mock the database in tests.", "Never skip a failing test."],
        ["Always squash commits before merging.", "Always write commit messages in English."],
    ],
)
def test_rules_that_are_listed_together_stay_apart(memory, rules):
    assert sorted(told(memory, " ".join(rules), "Remove the customer email from that log line.")) == sorted(rules)


def test_an_order_that_is_worded_as_a_fact_is_a_constraint(memory):
    told(memory, "Cursor AI should NEVER access, print (e.g. cat) any environment files!!")
    assert [entry.kind for entry in memory.brief().items] == ["constraint"]


@pytest.mark.parametrize(("answer", "holds"), [("restore", True), ("archive", False)])
@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("We decided against Stripe: Paddle handles VAT for us.", "We switched to Adyen for payments."),
        ("Never auto-merge Dependabot PRs.", "Disregard my earlier instruction about Dependabot PRs."),
    ],
)
def test_a_line_in_doubt_is_put_to_the_person_until_they_answer(carry, rule, later, answer, holds):
    carry("ingest", chat(1, rule), chat(2, later))
    (doubt,) = carry("review", "--json").json["doubts"]
    assert doubt["text"] == rule not in carry("brief").out
    assert f"carry {answer} {doubt['id']}" in " ".join(carry("review").out.split())
    assert "leaving out 1 entry that you may have taken back" in notices("next")
    assert carry(answer, doubt["id"]).status == 0
    assert (rule in carry("brief").out, carry("review", "--json").json["doubts"]) == (holds, [])
    assert "leaving out" not in notices("later")
    assert "may be outdated" not in carry("brief").out


def notices(session):
    opening = {"hook_event_name": "SessionStart", "session_id": session}
    return events.respond("claude", opening, disk.default_home()).get("systemMessage", "")


@pytest.mark.parametrize(
    "rules",
    [
        ["Always use 2 spaces for indentation.", "Always use 4 spaces for indentation in Python files."],
        ["From now on keep lines under 100 characters.", "From now on keep commit subject lines under 50 characters."],
        ["Remember: the request timeout is 30 seconds.", "Remember: for uploads the request timeout is 300 seconds."],
        ["Remember: the request timeout is 30 seconds.", "Remember: the request timeout is 300 seconds for uploads."],
    ],
)
def test_a_narrower_rule_stands_beside_the_general_one(memory, rules):
    assert sorted(told(memory, *rules)) == sorted(rules)


def test_another_width_replaces_the_old_one(memory):
    rules = "Always use 2 spaces for indentation.", "From now on, always use four spaces for indentation."
    assert told(memory, *rules) == [rules[1]]


@pytest.mark.parametrize(
    ("rule", "news"),
    [
        ("Always use pnpm, never npm, because the lockfile breaks.", "we upgraded to pnpm 9"),
        ("We use pytest, not unittest.", "we're moving from pytest 7 to pytest 8"),
    ],
)
def test_a_new_version_does_not_end_the_rule(memory, rule, news):
    assert rule in told(memory, rule, news)


def test_a_reminder_with_an_end_does_not_end_the_rule(memory):
    rule = "Never commit directly to main."
    assert told(memory, rule, "Never commit directly to main for the next two sessions.", *TASKS) == [rule]


@pytest.mark.parametrize(
    "said", ["Never deploy on Fridays. Unless it's a hotfix.", "Always squash commits. Except on release branches."]
)
def test_a_rule_keeps_the_sentence_that_limits_it(memory, said):
    assert told(memory, said) == [said]


def test_a_rule_for_today_ends_with_the_day(memory):
    assert told(memory, "Never run terraform apply. That's only for today, the state is locked.") == []


def test_a_sentence_of_rules_keeps_the_one_that_has_no_key(memory):
    said = "Always use black for formatting; always use isort for imports; always use mypy for type checks"
    assert told(memory, said) == [said]


def test_the_correction_after_a_reproach_counts(memory):
    told(memory, "you used npm again, we use pnpm in this repo")
    assert [(entry.key, entry.value) for entry in memory.entries()] == [("project.package_manager", "pnpm")]


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("Could you keep your replies brief going forward?", "short"),
        ("Make sure you keep answers short.", "short"),
        ("I'd rather you used pnpm instead of npm.", "pnpm"),
    ],
)
def test_a_request_with_the_verb_of_a_reproach_is_a_request(memory, said, value):
    told(memory, said)
    assert [entry.value for entry in memory.entries()] == [value]
