"""`carry init` and `carry demo`."""

import io
import json
import os
import re
import tempfile
from pathlib import Path

import pytest

from carryforward.cli import first_run
from carryforward.cli.commands import demo
from tests.repositories import repository, worked_in
from tests.rules import LINT, LOGGING, MIGRATIONS, MONEY


@pytest.fixture
def history():
    return worked_in(repository(Path.cwd()), "one", LINT, MONEY, MIGRATIONS)


@pytest.fixture
def answer(carry, history, monkeypatch):
    """Runs init with these keys typed at its keep-or-drop pass. Gives each entry's `kept`, best first."""

    def run(typed):
        carry("ingest")
        before = carry("list", "--json").json
        monkeypatch.setattr(first_run, "interactive", lambda: True)
        monkeypatch.setattr(first_run, "offer_hooks", lambda _: None)
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert carry("init").status == 0
        after = {entry["id"]: entry["kept"] for entry in carry("list", "--json").json}
        return [after[entry["id"]] for entry in before]

    return run


def test_it_finds_the_history_shows_the_brief_and_asks_nothing_without_a_terminal(carry, history):
    result = carry("init")
    assert result.status == 0
    assert "Ingested 1 transcript" in result.out
    assert LINT in result.out
    assert "[Y/n]" not in result.out
    assert [path.name for path in Path.cwd().iterdir()] == [".git"]


def test_with_no_history_it_says_what_to_do(carry):
    result = carry("init")
    assert result.status == 0
    assert "carry ingest PATH" in result.out


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\nd\n\nKeep\n", [False, None, True]),
        ("y\nwhat\nd\nq\n", [False, None, None]),
        ("y\nk\n", [True, None, None]),  # the input ends
        ("n\nd\n", [None, None, None]),
        ("", [None, None, None]),
    ],
)
def test_keep_or_drop(answer, typed, kept):
    assert answer(typed) == kept


def test_a_dropped_line_stays_out_and_the_one_that_takes_its_place_is_offered(carry, answer, monkeypatch):
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "1")
    assert answer("y\nd\nk\n") == [False, True, None]
    carry("rebuild")
    assert [entry["kept"] for entry in carry("brief", "--json").json["items"]] == [True]
    assert "you dropped it" in Path(carry("path").out.strip(), "INDEX.md").read_text(encoding="utf-8")


def test_a_named_project_takes_the_folder(carry, history):
    carry("brief")  # leaves an empty project on this folder
    worked_in(repository(Path.cwd() / "vendor"), "inner", LOGGING)
    carry("init", "--project", "shop")
    assert carry("path", "--json").json["project"] == "shop"
    brief = carry("brief").out
    assert LINT in brief
    assert LOGGING not in brief


def test_a_named_project_does_not_take_a_folder_that_is_in_use(carry, history):
    carry("init")
    result = carry("init", "--project", "shop")
    assert result.status == 1
    assert "carry projects merge work shop" in result.err
    assert carry("projects", "merge", "work", "shop").status == 0
    assert carry("init", "--project", "shop").status == 0


def test_the_demo_carries_the_decisions_and_not_the_noise_and_stops_a_call(carry):
    preface, brief, left_out, _, stop = re.split("opens with this:|given them:|says:|is stopped:", carry("demo").out)
    assert "answer was recorded" in preface
    assert "advisory locks" in brief
    assert "Never edit a merged migration" in brief
    assert "result_flag" not in brief
    assert "result_flag" in left_out
    assert "Not run: the person has put a guard on `make reset-db`." in stop


def test_all_of_the_demos_recorded_answer_passes_the_checks(carry):
    recorded, shown = json.loads(demo.ANSWER.read_text(encoding="utf-8")), carry("demo", "--json").json
    assert shown["recorded"] is True
    assert {item["text"] for item in shown["items"]} == {item["text"] for item in recorded["items"]}
    assert {item["authority"] for item in shown["items"]} == {"person"}
    assert recorded["sessions"][-1]["next"] in shown["handover"]


def test_the_demo_touches_nothing(carry, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "0")
    assert carry("demo", "--json").json["items"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["user", "work"]
    assert os.environ["CARRY_BRIEF_SIZE"] == "0"
