import json

import pytest
from filelock import FileLock

from carryforward import Memory
from carryforward.distill.model.answered import theses
from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.entries.steps import Keep
from carryforward.forget import forgetting
from carryforward.store.records import InstructionFiles
from carryforward.text import tokens
from tests.chats import agent, chat
from tests.lives import wrote
from tests.scripted_model import answer, item

RULE = "Always run the linter before you commit, because CI is slow."
MARKED = "Remember that invoices are always kept for ten years."
MISSED = "hm, cents would be safer here"
CENTS = item("Prices are stored in cents.", MISSED, key="price.unit", triggers=["price"])


def lines(memory):
    return [entry.text for entry in memory.brief().items]


def by_text(space):
    return {entry.text: entry for entry in space.entries()}


def long_sessions(number):
    filler = " ".join(f"Look at report {n} and tell me what its totals are." for n in range(70))
    return [chat(day, f"Warehouse {day} ships on Mondays only. {filler}") for day in range(number)]


def test_no_call_is_made_until_the_pass_is_switched_on(memory, space, model, monkeypatch):
    memory.ingest(chat(1, RULE))
    assert review_if_enabled(space) is None
    assert model.prompts == []
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    model.will_say(answer())
    assert review_if_enabled(space).sessions == 1


def test_it_adds_what_rules_missed_and_drops_what_it_did_not_confirm(memory, space, review):
    report = review(chat(1, f"Add a price column. {MISSED}", RULE, MARKED), answer(CENTS))
    assert (report.sessions, report.findings, report.calls, report.failure) == (1, 1, 1, "")
    added = next(entry for entry in memory.entries() if entry.text == CENTS["text"])
    assert (added.authority, added.provenance[0].quote) == ("person", MISSED)
    assert added.provenance[0].ref.endswith("#L1")
    assert (by_text(space)[added.text].key, by_text(space)[added.text].bring_when[0]) == ("price.unit", "price")
    assert added.text in lines(memory)
    assert [entry.tier for entry in memory.entries() if "linter" in entry.text] == ["scratch"]
    assert any("invoices" in line.lower() for line in lines(memory))
    assert list(theses(space.journal()).values()) == ["Thesis 1."]


def test_rebuild_and_a_second_run_pay_nothing(memory, space, model, review):
    review(chat(1, MISSED), answer(CENTS))
    before = memory.entries()
    memory.rebuild()
    assert review_if_enabled(space, force=True).calls == 0
    assert memory.entries() == before
    assert len(model.prompts) == 1


def test_the_persons_verdict_holds_for_the_reworded_entry(memory, space, review):
    memory.ingest(chat(1, RULE))
    [before] = memory.entries()
    space.record(wrote(space.now(), Keep(target=before.id, keep=False)))
    review([], answer(item("Lint before each commit.", "run the linter before you commit")))
    [after] = memory.entries()
    assert (after.id, after.text, after.provenance[0].quote) == (before.id, "Lint before each commit.", RULE)
    assert lines(memory) == []


def test_later_turns_of_a_grown_session_keep_the_rules_result_until_they_are_read(memory, model, review):
    review(chat(1, MISSED, agent("Shall I add an index?")), answer(CENTS))
    memory.ingest(chat(1, MISSED, agent("Shall I add an index?"), RULE))
    assert len(lines(memory)) == 2
    review([], answer())
    dialogue = model.prompts[1].partition("# Sessions")[2]
    assert "linter" in dialogue and "add an index" in dialogue and MISSED not in dialogue
    assert lines(memory) == [CENTS["text"]]


def test_faults_go_back_with_field_and_cause_and_good_items_are_kept(memory, model, review):
    invented = item("Tests are skipped.", "we skip the tests", id="n2")
    wrong_kind = item("Lint before each commit.", RULE, id="n3", kind="rule")
    mended = wrong_kind | {"kind": "constraint"}
    report = review(
        chat(1, MISSED, RULE), answer(CENTS, invented, wrong_kind), answer(invented, mended), answer(invented)
    )
    assert "evidence.0.quote: it is not in turn 1" in model.prompts[1]
    assert "kind: Input should be 'constraint'" in model.prompts[1]
    assert (report.calls, report.refused, report.failure) == (3, 1, "")
    assert {entry.text for entry in memory.entries()} == {CENTS["text"], mended["text"]}


def test_a_name_that_the_dialogue_lacks_is_sent_back(model, review):
    review(chat(1, MISSED), answer(item("Use `MoneyField` for prices.", MISSED)), answer(CENTS))
    assert "`MoneyField` is nowhere in the dialogue" in model.prompts[1]


@pytest.mark.parametrize(
    "said",
    [
        [],
        ["As an assistant, I cannot", ""],
        ['{"items": [', '{"items": 3}'],
        [{"sessions": [], "items": []}],
        [answer(item("Made up.", "nobody said this"), None, 7)] * 3,
        ["{" + '"a":[' * 100_000] * 2,
    ],
    ids=["fails", "prose", "broken", "empty", "invented", "deep"],
)
def test_a_useless_model_leaves_the_rules_result_standing(memory, review, said):
    memory.ingest(chat(1, RULE))
    before = memory.entries()
    report = review([], *said)
    assert report.failure and (report.sessions, report.waiting) == (0, 1)
    assert memory.entries() == before


def test_json_is_found_inside_talk_and_fences(memory, review):

    review(chat(1, MISSED), f"Here {{is}} the answer:\n```json\n{json.dumps(answer(CENTS | {'key': None}))}\n```\nBye.")
    assert lines(memory) == [CENTS["text"]]


def test_without_a_model_the_setting_is_named(space):
    assert "`provider` under [model]" in review_if_enabled(space, force=True).failure


def test_a_run_resumes_after_a_failure_and_small_prompts_stay_small(model, review, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_BATCH_TOKENS", "4000")
    first = review(long_sessions(5), answer(sessions=5))
    assert 0 < first.sessions == 5 - first.waiting < 5 and "failed with status 1" in first.failure
    second = review([], *[answer(sessions=5)] * 4)
    assert (second.sessions, second.waiting, second.failure) == (first.waiting, 0, "")
    assert sum("Warehouse 0" in prompt for prompt in model.prompts) == 1
    assert max(map(tokens, model.prompts)) <= 4000


def test_the_estimate_comes_first_and_the_cap_holds(memory, space, model, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_CAP_TOKENS", "6000")
    memory.ingest(long_sessions(6))
    shown = []
    declined = review_if_enabled(space, force=True, approve=shown.append)
    assert (declined.calls, declined.waiting) == (0, 6)
    assert 0 < shown[0].sessions < shown[0].waiting == 6
    model.will_say(*[answer(sessions=6)] * 6)
    report = review_if_enabled(space, force=True)
    assert report.sessions == shown[0].sessions and "cap of 6,000" in report.failure
    assert report.input_tokens + report.output_tokens <= shown[0].tokens <= 6000


def test_two_runs_at_once_do_not_pay_twice(memory, space, model):
    memory.ingest(chat(1, RULE))
    with FileLock(space.home / "locks" / f"{space.project.id}.model.lock"):
        assert "already reading" in review_if_enabled(space, force=True).failure
    assert model.prompts == []


def test_secrets_reach_neither_the_model_nor_the_store(memory, model, review):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    review(chat(1, f"{MISSED}. Push with {secret}"), answer(item(f"Prices are in cents; see {secret}.", MISSED)))
    assert secret not in model.prompts[0]
    assert memory.entries() and secret not in str(memory.entries())


def test_a_later_batch_reinforces_replaces_and_closes(space, review):
    first = [
        item("Prices are stored in cents.", MISSED, value=5),
        item("Mail goes through the queue.", "mail goes through the queue", id="n2"),
        item("The export is still to do.", "the export can wait", id="n3", kind="open_loop", value=3),
    ]
    review(chat(1, MISSED, "mail goes through the queue", "the export can wait"), answer(*first))
    later = chat(2, "cents again please", "send it straight from the handler", agent("The export is finished."))
    names = held_names(review, later)
    review(
        [],
        answer(
            item("Prices are stored in cents.", "cents again please", id=names["Prices"], value=5),
            item("Mail is sent from the handler.", "send it straight from the handler", replaces=[names["Mail"]]),
            item("Done.", "The export is finished.", id=names["The"], kind="open_loop", closed=True),
        ),
    )
    found = by_text(space)
    assert [span.quote for span in found["Prices are stored in cents."].provenance] == [MISSED, "cents again please"]
    assert found["Mail goes through the queue."].superseded_by == found["Mail is sent from the handler."].id
    assert found["The export is still to do."].status == "archived"


def held_names(review, file):
    """The ids that the next prompt gives the held entries, by first word, from a call that fails."""
    review(file)
    prompt = max(file.parent.parent.glob("model.sh.*.prompt")).read_text(encoding="utf-8")
    rows = prompt.partition("# Held entries (kind, whose word, value)\n")[2].partition("\n\n")[0].splitlines()
    return {row.partition(") ")[2].split()[0]: row.split()[0] for row in rows}


def test_the_agents_words_cannot_replace_or_reword_the_persons_rule(memory, space, review):
    review(chat(1, MISSED), answer(CENTS | {"kind": "constraint"}))
    floats = "Prices are floats now."
    review(chat(2, "fix the total", agent(floats)), answer(item(floats, replaces=["e1"]), item(floats, id="e1")))
    assert lines(memory) == [CENTS["text"]]
    assert by_text(space)[CENTS["text"]].superseded_by is None


def test_a_session_that_arrives_late_does_not_undo_a_later_one(space, review):
    review(chat(5, MISSED), answer(CENTS))
    review(chat(1, "floats will do for prices"), answer(item("Prices are floats.", "floats will do", replaces=["e1"])))
    found = by_text(space)
    assert found[CENTS["text"]].superseded_by is None
    assert found["Prices are floats."].superseded_by == found[CENTS["text"]].id


def test_two_held_entries_can_be_merged(memory, review):
    twin = item("Money is whole numbers.", "whole numbers for money", id="n2")
    review(chat(1, MISSED, "whole numbers for money"), answer(CENTS, twin))
    review(
        chat(2, "no decimals in the till"), answer(item("Money is in cents.", "no decimals", id="e1", merges=["e2"]))
    )
    [entry] = [entry for entry in memory.entries() if entry.tier != "scratch"]
    assert (entry.text, len(entry.provenance)) == ("Money is in cents.", 3)


def test_the_ranking_orders_the_brief_and_is_asked_again_only_after_failing(memory, space, review):
    topics = ["billing", "search", "uploads", "mail", "login", "reports", "backups", "themes", "coupons"]
    said = [f"{topic} gets a service of its own" for topic in topics]
    items = [item(text, id=f"n{number}") for number, text in enumerate(said)]
    assert review(chat(1, *said), answer(*items)).failure
    assert len(lines(memory)) == 9
    assert review_if_enabled(space, force=True, approve=lambda _: False).calls == 0
    places = [{"id": "e9", "why": "money rests on it"}, {"id": "e77", "why": "none"}, {"why": 3}, None, {"id": "e1"}]
    report = review([], {"ranking": places})
    assert (report.calls, report.failure) == (1, "")
    first = memory.brief().items[0]
    assert first.text == said[8] and "money rests on it" in first.reasons["carry_value"][0]
    assert review([]).calls == 0


def test_a_second_quote_of_the_persons_does_not_vouch_for_the_agents_words(memory, review):
    cause = "The cause is a stale cache."
    review(chat(1, "the total is wrong", agent(cause)), answer(item(cause, cause, "the total is wrong", kind="fact")))
    assert [entry.authority for entry in memory.entries() if entry.text == cause] == ["agent"]
    assert lines(memory) == []


def test_one_sentence_can_carry_two_entries(memory, review):
    review(chat(1, "cents for prices, UTC for times"), answer(item("cents for prices"), item("UTC for times", id="n2")))
    assert sorted(lines(memory)) == ["UTC for times", "cents for prices"]


def test_findings_survive_a_rewritten_transcript(memory, review):
    review(chat(1, MISSED, "show me the till", agent("Here it is.")), answer(CENTS))
    memory.ingest(chat(1, MISSED, "show me the shelf", agent("There.")))
    assert lines(memory) == [CENTS["text"]]


def test_what_the_repository_already_says_takes_no_line(memory, space, review):
    space.record(InstructionFiles(time=space.now(), files={"AGENTS.md": "- Prices are stored in cents."}))
    review(chat(1, MISSED), answer(CENTS))
    assert by_text(space)[CENTS["text"]].held_in == ("AGENTS.md",)
    assert lines(memory) == []


def test_forgetting_the_words_takes_the_models_paraphrase_with_them(memory, space, review):
    review(chat(1, MISSED, RULE), answer(CENTS, item("Lint first.", RULE, id="n2")))
    forgetting.erase(space, forgetting.of_words(space, "cents would be safer"))
    assert [entry.text for entry in memory.entries()] == ["Lint first."]
    assert theses(space.journal()) == {}


def test_what_the_person_asked_to_forget_is_neither_shown_nor_sent(memory, model, review):
    address = "My address is 12 Larch Lane."
    review(chat(1, address), answer(item("Their address: number 12, Larch Lane.", address, kind="fact")))
    review(chat(2, "Please forget my address."), answer())
    assert "Larch" not in str(memory.entries()) + model.prompts[1]


@pytest.mark.parametrize("order", [1, -1])
def test_only_the_persons_own_words_about_themselves_reach_another_project(home, review, order):
    said = ["The takeover report goes out on Friday", "I use vim."]
    review(chat(1, *said), answer(item("The takeover report is written in vim.", *said[::order])))
    with Memory("blog", home) as other:
        other.ingest(chat(2, "Fix the footer."))
        assert [entry.text for entry in other.entries()] == said[1:] * (order < 0)
