"""`carry projects`."""

from contextlib import closing
from pathlib import Path

import pytest

from carryforward.entries.steps import Keep
from carryforward.opening import open_project
from tests.chats import chat
from tests.lives import wrote
from tests.repositories import worked_in
from tests.rules import LINT, MIGRATIONS, MONEY


def sizes(carry):
    return {row["name"]: row["sessions"] for row in carry("projects", "--json").json}


def entries(carry, project):
    return {entry["text"]: entry for entry in carry("list", "--project", project, "--json").json}


def test_empty_projects_are_hidden_and_this_one_is_marked(carry):
    carry("brief", "--project", "typo")
    carry("ingest", chat(1, LINT), worked_in("/srv/shop", "one", MONEY))
    assert sizes(carry) == {"shop": 1, "work": 1}
    assert "  shop  1 session, 1 entry\n    /srv/shop\n* work" in carry("projects").out


def test_merge_moves_sessions_verdicts_and_folders(carry):
    carry("ingest", worked_in("/srv/old", "one", LINT), worked_in("/srv/new", "two", MONEY))
    moved, tree = entries(carry, "old")[LINT], Path(carry("path", "--project", "old").out.strip())
    with closing(open_project("old")) as space:
        space.record(wrote(space.now(), Keep(target=moved["id"], keep=False)))
    assert carry("projects", "merge", "old", "new").status == 0
    carry("ingest", worked_in("/srv/old", "three", MIGRATIONS))
    assert sizes(carry) == {"new": 3}
    after = entries(carry, "new")[LINT]
    assert (after["id"], after["provenance"], after["kept"]) == (moved["id"], moved["provenance"], False)
    assert not tree.exists()


@pytest.mark.parametrize("order", [("short", "long"), ("long", "short")])
def test_merge_keeps_a_shared_session_once_and_whole(carry, order):
    carry("ingest", chat(1, LINT), "--project", "short")
    carry("ingest", chat(1, LINT, MONEY), "--project", "long")
    carry("projects", "merge", *order)
    assert sizes(carry) == {order[1]: 1}
    assert entries(carry, order[1]).keys() == {LINT, MONEY}


def test_merge_keeps_the_name_of_a_session_that_began_without_words(carry):
    for prompts in ([""], ["", LINT]):
        carry("ingest", chat(1, *prompts), "--project", "old")
    before = entries(carry, "old")[LINT]["provenance"]
    carry("projects", "merge", "old", "work")
    assert entries(carry, "work")[LINT]["provenance"] == before


def test_merge_keeps_old_revisions_old(carry):
    carry("ingest", chat(1, LINT, MONEY), "--project", "old")
    ref = entries(carry, "old")[MONEY]["provenance"][0]["ref"]
    carry("ingest", chat(1, LINT, MIGRATIONS), "--project", "old")
    carry("projects", "merge", "old", "work")
    assert entries(carry, "work").keys() == {LINT, MIGRATIONS}
    assert MONEY in carry("show", ref).out


@pytest.mark.parametrize(
    ("names", "cause"),
    [(("work", "typo"), "no project typo"), (("work", "work"), "itself"), (("shop", "work"), "include shop")],
)
def test_a_merge_that_is_refused_changes_nothing(carry, names, cause):
    carry("ingest", chat(1, LINT), worked_in("/srv/shop", "one", MONEY))
    carry("projects", "exclude", "shop")
    result = carry("projects", "merge", *names)
    assert result.status == 1
    assert cause in result.err
    assert sizes(carry) == {"shop": 1, "work": 1}


def test_an_excluded_project_takes_nothing_in_until_it_is_included(carry):
    carry("projects", "exclude")
    assert "excluded" in carry("ingest", worked_in(Path.cwd(), "one", LINT)).err
    assert sizes(carry) == {"work": 0}
    carry("projects", "include", "work")
    carry("ingest")
    assert sizes(carry) == {"work": 1}


def test_a_merge_does_not_bring_back_a_forgotten_session(carry):
    for project in ("old", "work"):
        carry("ingest", chat(1, LINT), "--project", project)
    ref = entries(carry, "work")[LINT]["provenance"][0]["ref"]
    assert carry("forget", "--session", ref, "--yes", "--project", "work").status == 0
    assert carry("projects", "merge", "old", "work").status == 0
    assert entries(carry, "work") == {}


def test_a_merge_takes_in_an_edit_that_nothing_has_read_yet(carry):
    carry("ingest", chat(1, LINT), "--project", "old")
    index = Path(carry("path", "--project", "old").out.strip(), "INDEX.md")
    index.write_text(index.read_text(encoding="utf-8").replace("\n- ", f"\n- {MONEY}\n- ", 1), encoding="utf-8")
    assert carry("projects", "merge", "old", "work").status == 0
    assert entries(carry, "work").keys() == {LINT, MONEY}


def test_an_agent_cannot_merge_projects_or_undo_the_persons_privacy(carry, monkeypatch):
    for command in (["remember", "Use tabs.", "--project", "old"], ["projects", "exclude"], ["pause"]):
        assert carry(*command).status == 0
    before = carry("projects").out
    monkeypatch.delenv("CARRY_DEBUG")
    monkeypatch.setenv("CLAUDECODE", "1")
    for command in (["projects", "merge", "old", "work"], ["projects", "include"], ["resume"]):
        assert "Only the person" in carry(*command).err
    monkeypatch.delenv("CLAUDECODE")
    assert carry("projects").out == before
    assert carry("resume").out.startswith("Resumed")
