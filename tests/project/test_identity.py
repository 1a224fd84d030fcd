"""Which project a folder belongs to, with real repositories."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from carryforward.opening import open_project
from carryforward.repository import plain_remote
from tests.repositories import git, repository, worked_in
from tests.rules import LINT, LOGGING, MIGRATIONS, MONEY


def project_of(folder):
    with closing(open_project(folder=folder)) as space:
        return space.project.id


@pytest.fixture
def brief_in(carry, monkeypatch):
    def run(folder):
        monkeypatch.chdir(folder)
        carry("init")
        return {entry["text"] for entry in carry("brief", "--json").json["items"]}

    return run


@pytest.fixture
def api(tmp_path):
    return repository(tmp_path / "work" / "api")


def test_a_worktree_and_a_subfolder_share_a_project_and_a_namesake_does_not(carry, brief_in, api, tmp_path):
    namesake, worktree, subfolder = repository(tmp_path / "oss" / "api"), tmp_path / "fix", api / "src"
    git(api, "worktree", "add", worktree)
    subfolder.mkdir()
    for number, (folder, rule) in enumerate(
        {api: LINT, worktree: MONEY, subfolder: LOGGING, namesake: MIGRATIONS}.items()
    ):
        worked_in(folder, f"s{number}", rule)
    assert brief_in(subfolder) == brief_in(worktree) == brief_in(api) == {LINT, MONEY, LOGGING}
    assert brief_in(namesake) == {MIGRATIONS}

    git(api, "worktree", "remove", worktree)
    worked_in(worktree, "late", "Hello.")
    assert brief_in(api) == {LINT, MONEY, LOGGING}
    assert [(row["name"], row["sessions"]) for row in carry("projects", "--json").json] == [("api", 4), ("api-2", 1)]


def test_a_worktree_that_was_deleted_before_the_first_run_is_found(brief_in, api, tmp_path):
    git(api, "worktree", "add", tmp_path / "fix")
    worked_in(tmp_path / "fix", "one", LINT)
    shutil.rmtree(tmp_path / "fix")
    assert brief_in(api) == {LINT}


def test_a_moved_clone_keeps_its_memory(brief_in, api, tmp_path):
    worked_in(api, "before", LINT)
    project_of(api)
    moved = api.rename(tmp_path / "moved")
    worked_in(moved, "after", MONEY)
    assert brief_in(moved) == {LINT, MONEY}


def test_two_clones_of_one_remote_are_one_project(tmp_path):
    first = repository(tmp_path / "first", "git@git.example:team/shop.git")
    second = repository(tmp_path / "second", "https://git.example/Team/shop")
    assert project_of(first) == project_of(second)


@pytest.mark.parametrize("remotes", [True, False])
def test_two_repositories_from_one_template_are_two_projects(api, tmp_path, remotes):
    copies = [shutil.copytree(api, tmp_path / name) for name in ("shop", "blog")]
    for copy in copies * remotes:
        git(copy, "remote", "add", "origin", f"https://git.example/team/{copy.name}")
    first = project_of(copies[0])
    if remotes:
        shutil.rmtree(copies[0])  # even so, the other is not taken for it, moved
    assert first != project_of(copies[1])


def test_a_repository_inside_another_is_its_own_project(api):
    assert project_of(api) != project_of(repository(api / "vendor" / "lib"))


def test_a_deleted_inner_repository_does_not_take_the_outer_one(api):
    inner = project_of(repository(api / "lib"))
    shutil.rmtree(api / "lib")
    assert project_of(api / "lib") == inner != project_of(api)


def test_a_new_repository_in_the_place_of_an_unrelated_one_is_a_new_project(tmp_path):
    place = repository(tmp_path / "app", "https://git.example/team/shop")
    first = project_of(place)
    shutil.rmtree(place)
    place.mkdir()
    git(place, "init")
    git(place, "commit", "--allow-empty", "--message", "Start the blog")
    git(place, "remote", "add", "origin", "https://git.example/team/blog")
    second = project_of(place)
    assert second != first
    assert project_of(place) == project_of(place / "gone") == second


def test_a_new_remote_or_a_rewritten_history_alone_changes_nothing(tmp_path):
    place = repository(tmp_path / "app", "https://git.example/team/shop")
    first = project_of(place)
    git(place, "remote", "set-url", "origin", "https://git.example/team/store")
    assert project_of(place) == first
    git(place, "commit", "--amend", "--allow-empty", "--message", "Start again")
    assert project_of(place) == first


def test_dotfiles_in_git_do_not_make_the_home_folder_one_project():
    repository(Path.home())
    folders = [Path.home() / name for name in ("notes", "scripts")]
    for folder in folders:
        folder.mkdir()
    assert len({project_of(folder) for folder in (Path.home(), *folders)}) == 3


def test_a_folder_keeps_its_project_when_it_becomes_a_repository(tmp_path):
    before = project_of(tmp_path / "work")
    assert project_of(repository(tmp_path / "work")) == before


def test_a_windows_transcript_is_filed_by_its_own_folder(carry):
    logs = worked_in(r"C:\code\shop", "one", LINT), worked_in(r"C:\code\shop\src", "two", MONEY)
    assert [carry("ingest", log, "--json").json["projects"] for log in logs] == [{"shop": 1}] * 2


def test_a_remote_is_stored_without_its_credentials():
    assert plain_remote("https://bot:hunter2@git.example:8443/team/shop.git/") == "git.example/team/shop"
