import json
from contextlib import closing
from pathlib import Path

import pytest

from carryforward.distill.model.model_pass import save_choice
from carryforward.edits import writing
from carryforward.opening import open_project
from carryforward.project import write_log
from carryforward.recall import standing
from carryforward.review import approval, undo_log
from carryforward.tending import chores, tending
from tests.chats import chat
from tests.repositories import git, repository
from tests.scripted_model import ScriptedModel
from tests.writers import AGENT, active


def approve_all(space):
    approval.approve(space, [one.id for one in approval.proposals(space)])


def test_an_ingest_merges_an_agents_duplicate_but_not_again_once_that_is_undone(memory, space):
    kept = "The nightly export job reads orders from the replica."
    others = ["Uploads are capped at 10 MB by nginx.", "Uploads are capped at 25 MB by nginx."]
    for text in (kept, "Nightly export job: reads orders from replica", *others):
        writing.remember(space, text, AGENT)
    memory.ingest(chat(1, "Fix the typo."))
    assert len(active(memory)) == 3
    assert set(others) < set(active(memory))
    undo_log.undo(space, undo_log.every(space)[0].id)
    memory.ingest(chat(2, "Fix the footer."))
    assert len(active(memory)) == 4


def test_merging_the_persons_entries_is_only_proposed(memory, space, carry):
    writing.remember(space, "Invoices are numbered per tenant.")
    writing.remember(space, "Invoices are numbered per tenant, starting yearly.")
    assert len(carry("tend", "--project", "shop", "--json").json["proposed"]) == 1
    assert len(active(memory)) == 2
    assert not tending.tend(space).proposed
    approve_all(space)
    assert active(memory) == ["Invoices are numbered per tenant, starting yearly."]


def test_notes_on_files_and_dependencies_that_are_gone_are_retired():
    folder = repository(Path.cwd())

    def commit(dependencies):
        Path("package.json").write_text(f'{{"dependencies": {{{dependencies}}}}}', encoding="utf-8")
        git(folder, "add", "--all")
        git(folder, "commit", "--message", "Change")

    Path("legacy.py").write_text("pass", encoding="utf-8")
    commit('"left-pad": "1", "moment": "2", "react": "19"')
    gone = ["The cache in legacy.py leaks.", "Wide characters break left-pad."]
    staying = ["For a moment the queue stalls.", "The grid needs `react` 19.", "Totals come from legacy.py."]
    with closing(open_project()) as space:
        for text in (*gone, *staying[:2]):
            writing.remember(space, text, AGENT)
        writing.remember(space, staying[2])
        Path("legacy.py").unlink()
        commit('"react": "19"')
        tending.after_ingest(space)
        assert {entry.text: entry.status_reason for entry in space.entries() if entry.status == "archived"} == {
            gone[0]: "legacy.py is gone",
            gone[1]: "left-pad is no longer a dependency",
        }
        assert len(tending.tend(space).proposed) == 2


def test_what_has_lain_untouched_is_proposed_but_never_a_rule(memory, space, monkeypatch):
    monkeypatch.setattr(chores, "SINKS_AFTER", 2)
    writing.remember(space, "Invoices are numbered per tenant.")
    writing.remember(space, "Never commit directly to the main branch.")
    memory.ingest([chat(day, "Fix the typo.") for day in (30_000, 30_001)])
    tending.tend(space)
    approve_all(space)
    assert active(memory) == ["Never commit directly to the main branch."]


def test_a_model_turns_special_cases_into_one_rule(memory, space, monkeypatch):
    cases = [f"Never log the customer {field}." for field in ("email", "phone", "address")]
    names = [writing.remember(space, text).entry.id for text in cases]
    model, rule = ScriptedModel(monkeypatch), "Never log a customer's personal data."
    model.will_say(
        "Sorry.",
        {"rules": [{"rule": 7}, {"rule": "Made up.", "cases": ["a", "b", "c"]}, {"rule": rule, "cases": names}]},
    )
    assert "no JSON object" in tending.tend(space).failure
    assert len(tending.tend(space).proposed) == 1
    assert active(memory) == sorted(cases)
    approve_all(space)
    assert active(memory) == [rule]


def test_tending_calls_no_model_after_a_no(space, monkeypatch):
    for field in ("name", "card", "postcode"):
        writing.remember(space, f"Never log the customer {field}.")
    model = ScriptedModel(monkeypatch)
    save_choice(space.home, None)
    assert tending.tend(space).failure == "" and model.prompts == []


@pytest.mark.parametrize("around", ["<think>Perhaps {one} rule.</think>\nJSON", "JSON\nI put {field} aside."])
def test_a_general_rule_is_found_among_the_models_other_words(space, monkeypatch, around):
    names = [
        writing.remember(space, f"Never log the customer {one}.").entry.id for one in ("email", "phone", "address")
    ]
    answer = json.dumps({"rules": [{"rule": "Never log a customer's personal data.", "cases": names}]})
    ScriptedModel(monkeypatch).will_say(around.replace("JSON", answer))
    report = tending.tend(space)
    assert (report.failure, len(report.proposed)) == ("", 1)


def test_instructions_over_their_budget_are_sent_to_tending(memory, space):
    lines = [f"- Rule {number}: keep module m{number} free of imports from the web layer." for number in range(32)]
    writing.save(space, "instructions/AGENTS.md", "\n".join([lines[0], *lines]))
    memory.ingest(chat(1, "Fix the typo."))
    assert standing.overflow(write_log.files(space))
    approve_all(space)
    files = write_log.files(space)
    assert not standing.overflow(files)
    now = [*files["instructions/AGENTS.md"].splitlines(), *(f"- {text}" for text in active(memory))]
    assert sorted(now) == sorted(lines)
