"""A turn belongs to the repository that it was said in, and a repository is not its folder."""

import shutil
from contextlib import closing

import pytest

from carryforward.opening import open_project
from carryforward.store import projects
from tests.hooked import Agent, tell, work
from tests.repositories import git, repository, worked_in
from tests.rules import LINT, MONEY
from tests.transcripts.logs import assistant, claude, codex, event, message, user

ORIGIN = "git@example.invalid:team/shop.git"


def texts(carry, monkeypatch, folder):
    monkeypatch.chdir(folder)
    return {entry["text"] for entry in carry("list", "--json").json}


@pytest.mark.parametrize("successor", ["with commits", "empty", "no git"])
def test_what_takes_a_repositorys_place_has_none_of_its_memory(carry, tmp_path, monkeypatch, successor):
    app = repository(tmp_path / "app")
    tell(MONEY, folder=app)
    worked_in(app, "never-ingested", LINT)
    assert "cents" in Agent("before", folder=app).start()
    app.rename(tmp_path / "old")
    app.mkdir()
    if successor != "no git":
        git(app, "init")
    if successor == "with commits":
        git(app, "commit", "--allow-empty", "--message", "Something else")
    assert "cents" not in Agent("after", folder=app).start()
    work()
    assert "cents" not in Agent("later", folder=app).start()
    monkeypatch.chdir(app)
    carry("ingest")
    assert texts(carry, monkeypatch, app) == set()
    assert {entry["text"] for entry in carry("list", "--json", "--project", "app").json} == {MONEY, LINT}


@pytest.mark.parametrize("change", ["cloned again", "rewritten", "git init"])
def test_a_repository_stays_itself(carry, tmp_path, change):
    app = tmp_path / "app"
    app.mkdir() if change == "git init" else repository(app, ORIGIN if change == "cloned again" else None)
    tell(MONEY, folder=app)
    if change == "rewritten":
        git(app, "commit", "--amend", "--allow-empty", "--message", "Another root")
    else:
        shutil.rmtree(app / ".git", ignore_errors=True)
        repository(app, ORIGIN)
    Agent("first", folder=app).start()
    work()
    assert "cents" in Agent("second", folder=app).start()


def moving(form, shop, blog, elsewhere):
    steps = [
        (shop, MONEY),
        (shop / "src", "Thanks."),
        (blog, LINT),
        (elsewhere, "Never publish drafts, because of SEO."),
    ]
    if form == "claude":
        return claude(*(one | {"cwd": str(cwd)} for cwd, text in steps for one in (user(text), assistant("OK."))))
    turns = [
        [
            {"type": "turn_context", "payload": {"cwd": str(cwd)}},
            event("user_message", message=text),
            message("assistant", "OK."),
        ]
        for cwd, text in steps
    ]
    return codex(*(record for turn in turns for record in turn), cwd=str(shop))


@pytest.mark.parametrize("form", ["claude", "codex"])
def test_a_session_that_moves_is_filed_turn_by_turn(carry, tmp_path, monkeypatch, form):
    shop, blog, log = repository(tmp_path / "shop"), repository(tmp_path / "blog"), tmp_path / "log.jsonl"
    whole = moving(form, shop, blog, tmp_path).splitlines(keepends=True)
    for end in range(2, len(whole) + 1):  # as it grows under the hooks
        log.write_text("".join(whole[:end]), encoding="utf-8")
        carry("ingest", log)
    assert texts(carry, monkeypatch, shop) == {MONEY}
    assert not carry("search", "drafts", "--json").json
    assert texts(carry, monkeypatch, blog) == {LINT, "Never publish drafts, because of SEO."}
    assert [one["sessions"] for one in carry("projects", "--json").json] == [1, 1]


def test_turns_in_an_excluded_project_stay_out_of_the_one_before(carry, tmp_path, monkeypatch):
    shop, blog, log = repository(tmp_path / "shop"), repository(tmp_path / "blog"), tmp_path / "log.jsonl"
    monkeypatch.chdir(blog)
    carry("projects", "exclude")
    log.write_text(moving("claude", shop, blog, blog), encoding="utf-8")
    carry("ingest", log)
    assert texts(carry, monkeypatch, shop) == {MONEY} and not carry("search", "drafts", "--json").json


def test_a_second_clones_history_is_found(carry, tmp_path, monkeypatch):
    shop = repository(tmp_path / "shop", ORIGIN)
    worked_in(repository(tmp_path / "far/away", "https://example.invalid/team/shop"), "one", MONEY)
    worked_in(repository(tmp_path / "blog", "https://example.invalid/team/blog"), "two", LINT)
    monkeypatch.chdir(shop)
    assert carry("ingest", "--json").json["projects"] == {"shop": 1}
    assert texts(carry, monkeypatch, shop) == {MONEY}


def test_a_step_into_a_vendored_clone_is_no_move(carry, tmp_path, monkeypatch):
    shop, log = repository(tmp_path / "shop"), tmp_path / "log.jsonl"
    vendored = repository(shop / "vendor/lib")
    log.write_text(moving("claude", shop, vendored, vendored), encoding="utf-8")
    carry("ingest", log)
    assert LINT in texts(carry, monkeypatch, shop)


def test_a_copy_of_a_repository_takes_over_from_the_original(carry, tmp_path, monkeypatch):
    tell(MONEY, folder=repository(tmp_path / "shop"))
    shutil.copytree(tmp_path / "shop", tmp_path / "moved", copy_function=shutil.copy)
    shutil.rmtree(tmp_path / "shop")
    assert texts(carry, monkeypatch, tmp_path / "moved") == {MONEY}


def test_a_session_that_moved_is_forgotten_in_both_projects(carry, tmp_path, monkeypatch):
    shop, blog, log = repository(tmp_path / "shop"), repository(tmp_path / "blog"), tmp_path / "log.jsonl"
    log.write_text(moving("claude", shop, blog, blog), encoding="utf-8")
    carry("ingest", log)
    monkeypatch.chdir(shop)
    carry("forget", "--session", "s1", "--yes")
    carry("ingest", log, "--mine")
    assert not texts(carry, monkeypatch, shop) and not texts(carry, monkeypatch, blog)


def test_what_was_forgotten_or_archived_before_a_session_was_divided_stays_so(carry, home, tmp_path, monkeypatch):
    shop, blog, log = repository(tmp_path / "shop"), repository(tmp_path / "blog"), tmp_path / "log.jsonl"
    log.write_text(moving("claude", shop, blog, blog), encoding="utf-8")
    monkeypatch.chdir(shop)
    carry("list")
    carry("ingest", log, "--project", "shop")
    carry("forget", "publish drafts", "--yes")
    carry("archive", next(entry["id"] for entry in carry("list", "--json").json if entry["text"] == LINT))
    with closing(open_project(home=home)) as space, space.database.writing() as connection:
        projects.set_screened(connection, space.project, False)
    log.write_text(log.read_text(encoding="utf-8") + "\n", encoding="utf-8")
    carry("ingest", log)
    assert texts(carry, monkeypatch, shop) == {MONEY} and not texts(carry, monkeypatch, blog)
    assert "linter" in carry("list", "--all").out and "drafts" not in carry("search", "drafts SEO").out
