import shutil
from contextlib import closing
from pathlib import Path

import pytest

from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.opening import open_project
from tests.chats import agent, chat
from tests.rules import LINT, MONEY
from tests.scripted_model import ScriptedModel, answer, item
from tests.stored import stored

OLD, NEW = "My address is 12 Larch Lane.", "My new address is 9 Quay Road."
FORGET = "Please forget my old address."


@pytest.fixture
def logs(carry):
    files = [chat(1, OLD, agent("Noted: 12 Larch Lane."), MONEY), chat(2, NEW)]
    carry("ingest", *files)
    assert "Larch" in carry("search", "Larch").out
    return files


def test_what_was_decided_about_another_sentence_of_the_same_turn_survives(carry):
    carry("ingest", chat(1, f"{OLD} {MONEY}"))
    carry("archive", next(entry["id"] for entry in carry("list", "--json").json if entry["text"] == MONEY))
    carry("forget", "12 Larch Lane", "--yes")
    assert [(entry["text"], entry["status"]) for entry in carry("list", "--all", "--json").json] == [
        (MONEY, "archived")
    ]


def test_the_name_of_a_forgotten_entrys_file_goes_too(carry, home):
    carry("remember", MONEY)
    Path(carry("path").out.strip(), "knowledge/project/larch.md").write_text(
        "Larch Lane has no lift.", encoding="utf-8"
    )
    carry("list")
    assert carry("forget", "Larch Lane", "--yes").status == 0
    assert b"larch" not in stored(home)


def reads(carry):
    ref = next(entry for entry in carry("list", "--json").json if entry["text"] == MONEY)["provenance"][0]["ref"]
    whole = ref.partition("#")[0]
    commands = [("list", "--all", "--json"), ("brief",), ("history", "address"), ("search", "address lane")]
    commands += [("note", "my address"), ("show", whole), ("show", whole, "--raw"), ("why", "address"), ("review",)]
    return "".join(carry(*command).out for command in commands)


def test_a_request_withholds_at_once_and_one_confirmation_erases_for_good(carry, logs, home):
    carry("ingest", request := chat(3, FORGET))
    assert "Larch" not in reads(carry) and "Quay" in reads(carry)
    assert b"larch" in stored(home)
    done = carry("forget", "--yes")
    assert str(logs[0]) in done.out and "cannot reach" in done.out
    assert b"larch" not in stored(home)
    grown = chat(1, OLD, agent("Noted: 12 Larch Lane."), MONEY, LINT)
    carry("ingest", grown, logs[1], request, chat(4, agent("You lived at 12 larch lane."), "Thanks."))
    carry("rebuild")
    assert "larch" not in reads(carry).lower() and b"larch" not in stored(home)
    assert {entry["text"] for entry in carry("list", "--all", "--json").json} == {NEW, MONEY, LINT}


def test_it_shows_what_would_go_and_erases_nothing_unasked(carry, logs, monkeypatch):
    shown = carry("forget", "Larch Lane")
    assert shown.status == 1 and OLD in shown.out and "--yes" in shown.err
    assert carry("forget", "Larch Lane", "--json").json["erased"] is False
    monkeypatch.setenv("CLAUDECODE", "1")
    assert carry("forget", "Larch Lane", "--yes").status == 1
    assert "Larch" in reads(carry)


def test_leaving_something_aside_withholds_nothing(carry):
    carry("ingest", chat(1, "Never clear the cache in production."), chat(2, "Forget the cache for now."))
    assert "cache" in carry("brief").out
    assert carry("forget").status == 1


def test_forgetting_the_new_value_does_not_bring_back_the_old(carry, logs):
    carry("forget", "Quay Road", "--yes")
    assert [entry["text"] for entry in carry("list", "--json").json] == [MONEY]


def test_a_session_goes_whole_and_stays_out(carry, logs, home):
    ref = carry("search", "integer cents", "--json").json[0]["ref"]
    assert carry("forget", "--session", ref, "--yes").status == 0
    carry("ingest", *logs)
    assert [entry["text"] for entry in carry("list", "--all", "--json").json] == [NEW]
    assert b"cents" not in stored(home)


def test_a_fact_about_the_person_goes_from_every_project(carry, logs, home):
    carry("ingest", chat(5, "Send the parcel to 12 Larch Lane."), "--project", "blog")
    carry("forget", "12 Larch Lane", "--yes")
    assert b"larch" not in stored(home)


@pytest.mark.parametrize("words", ["a", "assistant", "nowhere to be found"])
def test_words_that_cannot_be_erased_are_refused(carry, logs, words):
    assert carry("forget", words, "--yes").status == 1
    assert "Larch" in reads(carry)


@pytest.mark.parametrize("asked", [True, False])
def test_a_models_retelling_goes_too(carry, home, monkeypatch, asked):
    carry("ingest", chat(1, OLD, MONEY))
    told = answer(item("They live by the conifers.", OLD, kind="fact"), item(MONEY, id="n2"))
    told["sessions"][0]["thesis"] = "The person lives at number twelve, among tamaracks."
    ScriptedModel(monkeypatch).will_say(told)
    with closing(open_project(home=home)) as space:
        review_if_enabled(space, force=True)
    assert "tamaracks" in carry("search", "tamaracks").out
    if asked:
        carry("ingest", chat(2, "Please forget my address."))
        assert "tamaracks" not in reads(carry) + carry("search", "twelve").out
    carry("forget", *["Larch Lane"] * (not asked), "--yes")
    assert not [word for word in (b"tamaracks", b"conifers", b"larch") if word in stored(home)]


def test_words_that_wait_to_be_erased_stay_out_of_a_tree_that_a_cue_rebuilds(carry, logs, home):
    carry("ingest", chat(3, FORGET))
    shutil.rmtree(home / "cache")
    carry("cue", "Where do I live?")
    assert not [path for path in (home / "projects").rglob("*.md") if "Larch" in path.read_text(encoding="utf-8")]


def test_why_shows_no_highlight_that_waits_to_be_erased(carry):
    carry("ingest", chat(1, MONEY, agent("Done."), f"No, that is WRONG!! {OLD}"), chat(2, NEW), chat(3, FORGET))
    assert "Larch" not in carry("why", "wrong lane").out


def test_the_plan_names_a_guard_that_would_end(carry):
    name = carry("remember", "Never run make reset-db.", "--json").json["entry"]["id"]
    carry("guard", name, "--runs", "make reset-db")
    shown = carry("forget", "reset-db").out.partition("These guards end with their entries")[2]
    assert "running `make reset-db`" in shown
