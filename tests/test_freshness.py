"""A pass with nothing new does no work, and misses nothing."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from carryforward import Memory, consolidating, flow, freshness
from carryforward.capture import ingest
from carryforward.entries.steps import Retire
from carryforward.transcripts import reading
from tests.chats import agent, chat
from tests.lives import wrote
from tests.repositories import repository, worked_in
from tests.rules import MONEY


def test_nothing_is_read_or_derived_again_yet_problems_are_still_told(memory, monkeypatch):
    chat(1, MONEY), chat(2, agent("Nobody asked."))
    with chat(3, "Always use yarn.").open("a", encoding="utf-8") as file:
        file.write("{broken\n")
    first = memory.ingest("chats")
    monkeypatch.setattr(reading, "documents", None)
    monkeypatch.setattr(flow, "run", None)
    second = memory.ingest("chats")
    assert (second.unchanged, second.problems, second.notices) == (3, first.problems, first.notices)
    assert ([problem.line for problem in second.problems], len(second.notices)) == ([2], 1)


def archive_one(space):
    space.record(wrote(space.now(), Retire(target=space.entries()[0].id)))


CHANGES = {
    "journal": archive_one,
    "settings": lambda space: (space.home / "config.toml").write_text("[hooks]\nnote = 'off'\n", encoding="utf-8"),
    "tree": lambda space: (space.tree / "INDEX.md").write_text("- Use tabs.\n", encoding="utf-8"),
    "deleted tree": lambda space: shutil.rmtree(space.tree),
    "deleted cache": lambda space: shutil.rmtree(space.cache),
    "repository": lambda _: Path("AGENTS.md").write_text(MONEY, encoding="utf-8"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_else_entries_depend_on_makes_them_stale(change):
    repository(Path.cwd())
    with Memory() as memory:
        memory.ingest(chat(1, MONEY, folder="../chats"))
        assert freshness.is_fresh(memory._space)
        CHANGES[change](memory._space)
        assert not freshness.is_fresh(memory._space)


def test_time_makes_them_stale_only_when_a_date_passes(memory, space):
    today = datetime.now(UTC)
    memory.ingest(chat(1, f"No deploys until {today + timedelta(days=3):%F}."))
    assert freshness.is_fresh(replace(space, now=lambda: today + timedelta(days=2)))
    assert not freshness.is_fresh(replace(space, now=lambda: today + timedelta(days=5)))


def test_a_second_run_consolidates_every_project_that_a_killed_one_archived(tmp_path, monkeypatch):
    (elsewhere := tmp_path / "blog").mkdir()
    log = worked_in(elsewhere, "s1", MONEY)
    with Memory() as memory:
        with monkeypatch.context() as killed, pytest.raises(TypeError):
            killed.setattr(ingest, "consolidate_all", None)
            memory.ingest(log)
        assert memory.ingest(log).unchanged == 1
    with Memory("blog") as blog:
        assert len(blog.entries()) == 1


def test_a_second_run_tells_the_other_projects_what_a_killed_one_learned_of_the_person(tmp_path, monkeypatch):
    (elsewhere := tmp_path / "blog").mkdir()
    logs = [worked_in(elsewhere, "s1", MONEY), chat(1, "I work at Initech.")]
    with Memory() as memory:
        memory.ingest(logs[0])
        with monkeypatch.context() as killed, pytest.raises(TypeError):
            killed.setattr(consolidating, "_in_use", None)
            memory.ingest(logs)
        memory.ingest(logs)
    with Memory("blog") as blog:
        assert "Initech" in blog.brief().text
