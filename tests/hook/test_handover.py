"""A session opens with where the last work on its branch stopped."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.hook import disk, handover, jobs
from carryforward.hook.place import Place
from carryforward.recall import resuming
from carryforward.text import tokens
from tests.chats import agent, chat
from tests.hooked import Agent, work
from tests.repositories import git, repository
from tests.scripted_model import ScriptedModel
from tests.work import edit, invoice_session, login_session, run

EXPORT, LOGIN = "Make the invoice export round totals per line.", "Add a rate limit to the login form."


@pytest.fixture
def repo():
    folder = repository(Path.cwd())
    git(folder, "branch", "--move", "main")
    git(folder, "commit", "--allow-empty", "--message", "Begin")
    return folder


def worked(name, task, reply="It is in place.", branch="", folder=None):
    """With no reply, it stops in the middle of its turn."""
    session = Agent(name, folder=folder)
    session.prompt(task)
    steps = [("Edit", {"file_path": "shop.py", "old_string": "a", "new_string": "b"})]
    steps += [("Bash", {"command": f"git switch -c {branch}"})] if branch else []
    for tool, given in steps:
        session.write("assistant", [{"type": "tool_use", "id": name + tool, "name": tool, "input": given}])
        session.write("user", [{"type": "tool_result", "tool_use_id": name + tool, "content": "ok"}])
    if reply:
        session.write("assistant", reply)
        session.fire("Stop")
        work()
    return session


def told(name="next", **where):
    return "".join(Agent(name, **where).start().partition(handover.HEADING)[1:])


def test_it_is_told_as_the_past_with_its_age_agent_and_ref_to_any_agent(repo):
    worked("a", EXPORT)
    text = told(client="codex")
    assert f"{handover.PAST} Just now, Claude Code (sessions/" in text and EXPORT in text
    with Memory() as memory:
        assert memory.brief().handover in text and memory.brief().handover in memory.brief().text


def test_it_stays_under_250_tokens_in_any_script_with_all_that_is_added(repo):
    for number, words in enumerate(["发票导出的金额需要按行四舍五入并且分组", "Round each of the totals. "]):
        for other in "abcde":
            git(repo, "branch", name := f"feature/{number}{other * 60}")
            worked(f"{number}{other}", words * 40, f"{words * 40}\nShall I {words * 9}?", branch=name)
        git(repo, "switch", name)
        assert "Unfinished on other branches" in (text := told(f"next{number}")) and tokens(text) < 250


def test_each_branch_has_its_own_and_the_others_that_are_unfinished_get_one_line(repo):
    for branch in ("export", "login"):
        git(repo, "branch", branch)
    worked("a", EXPORT, branch="export")
    worked("b", LOGIN, "Shall I log each refusal too?", branch="login")
    git(repo, "switch", "export")
    text = told()
    assert EXPORT in text and LOGIN not in text and "- Unfinished on other branches: login." in text


def test_it_says_when_the_branch_has_moved_on_or_was_merged(repo, monkeypatch):
    git(repo, "switch", "--create", "export")
    worked("a", EXPORT, branch="export")
    assert "Since then" not in told("first")
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 60} +0000")
    git(repo, "commit", "--allow-empty", "--message", "More")
    assert "the branch has had later commits" in told("second")
    git(repo, "switch", "main")
    git(repo, "merge", "export")
    assert "that branch has been merged" in told("third")


def test_a_session_that_was_killed_is_handed_over_and_one_that_runs_is_said_to(repo, home):
    session = worked("a", EXPORT, reply="")
    Agent("first").start()
    work()
    assert "still at work" in told("second")
    ended = subprocess.Popen([sys.executable, "-c", ""])
    ended.wait()
    turn = disk.live(str(home), jobs.TURNS, session.session)
    disk.save(turn, disk.load(turn) | {"process": ended.pid})
    text = told("third")
    assert "still at work" not in text and "in the middle of the agent's turn" in text


def test_it_comes_with_the_first_prompt_where_the_last_session_was_still_being_taken_in(repo):
    worked("a", LOGIN)
    worked("b", EXPORT, reply="")
    (session := Agent("next")).start()
    work()
    assert EXPORT in session.prompt("where were we") and EXPORT not in session.prompt("go on")


def test_after_a_compaction_it_is_the_sessions_own_and_a_resume_has_none(repo):
    session = worked("a", EXPORT)
    worked("b", LOGIN)
    text = session.start("compact")
    assert handover.OWN_HEADING in text and EXPORT in text and LOGIN not in text
    assert handover.HEADING not in session.start("resume")


def test_a_session_that_turns_private_is_not_handed_over(repo, home):
    worked("a", LOGIN)
    worked("b", EXPORT)
    disk.touch(disk.private_file(str(home), "b"))
    assert LOGIN in (text := told()) and EXPORT not in text


def test_trivial_sessions_are_skipped_and_forgetting_and_redaction_cover_it(memory, carry):
    task = "Wire up the Ottoline mailer with key sk-ant-api03-Zq8Lw2Xv7Tn4Rb9Kd3Fh6Jm1Pc5Ys0Ae."
    memory.ingest([chat(1, task, *edit("mail.py"), agent("It is wired.")), chat(2, "what time is it", agent("Noon."))])
    assert "Ottoline" in memory.brief().handover and "Zq8L" not in memory.brief().text
    carry("forget", "Ottoline mailer", "--yes", "--project", "shop")
    assert "Ottoline" not in memory.brief().text


def test_a_rule_that_was_dropped_does_not_come_back_in_it(memory, carry):
    memory.ingest(chat(1, f"{EXPORT} Never round with floats.", *edit("a.py"), agent("Rounded.")))
    carry("archive", memory.brief().items[0].id, "--project", "shop")
    assert EXPORT in memory.brief().text and "floats" not in memory.brief().text


def test_a_model_words_it_for_as_long_as_it_has_read_the_end(memory, monkeypatch):
    model, turns = ScriptedModel(monkeypatch), [EXPORT, *edit("a.py"), agent("Rounded.")]
    model.will_say({"sessions": [{"id": "s1", "thesis": "It rounded totals.", "next": "A deploy."}], "items": []})
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    memory.ingest(chat(1, *turns))
    assert memory.brief().handover.endswith("- It rounded totals.\n- Changed `a.py`.\n- Left: A deploy.")
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "false")
    memory.ingest(chat(1, *turns, "yes, deploy it", agent("It is deployed.")))
    assert "A deploy." not in memory.brief().handover


@pytest.mark.parametrize(
    "asking",
    [
        "where did I stop",
        "Where were we?",
        "what was I working on",
        "catch me up",
        "hey, good morning! where did we stop?",
        "what did Codex do last",
        "上次做了什么",
        "what's next?",
        "前回どこまでやった？",
    ],
)
def test_asking_where_the_work_stopped_gives_a_longer_one(memory, asking):
    memory.ingest([invoice_session(), login_session()])
    last, _, before = memory.note(asking).text.partition("## Before that")
    assert "`shop/login.py`" in last and "The invoice export" in before


def test_asking_for_a_period_lists_its_cards_and_a_task_gets_an_ordinary_note(memory):
    memory.ingest([invoice_session(1), login_session(40)])
    text = memory.note("what did I do in March 2026?").text
    assert "1 piece of work" in text and "invoice export" in text and "login" not in text
    assert memory.note("stop the invoice export from rounding totals").curator == "extractive"
    assert all(tokens(memory.note("where did I stop", budget).text) <= budget for budget in (50, 120, 200))


@pytest.mark.parametrize(
    "task", ["where is the session state", "make the task list show the day", "キャッシュをどこまで共有するか決めて"]
)
def test_a_task_in_the_same_words_is_not_that_question(task):
    assert not resuming.is_asked(task)


def test_work_on_a_deleted_branch_or_in_another_worktree_does_not_take_this_ones_place(repo, tmp_path):
    git(repo, "switch", "--create", "export")
    worked("a", EXPORT, branch="export")
    worked("b", LOGIN, branch="gone")
    assert EXPORT in told("first")
    git(repo, "switch", "--detach")
    piece = {"id": "c", "folder": str(tmp_path / "elsewhere"), "branch": "login"}
    assert handover.chosen([piece], Place(str(repo))) is None


def test_an_archived_rule_is_in_no_card_of_its_session(memory, carry):
    first = "Round the totals. Never round with floats.", *edit("a.py"), agent("Rounded.")
    memory.ingest(chat(1, *first, "Translate the login page headings into Danish.", *edit("b.py"), agent("Done.")))
    carry("archive", memory.brief().items[0].id, "--project", "shop")
    assert "Round the totals" in memory.brief().text and "floats" not in memory.brief().text
    assert not [hit for hit in memory.search("rounded totals") if "floats" in hit.work]


@pytest.mark.parametrize("left", ["The change was not shown committed.", "No test run followed."])
def test_a_models_wording_gives_way_where_the_log_shows_otherwise(memory, monkeypatch, left):
    model = ScriptedModel(monkeypatch)
    model.will_say({"sessions": [{"id": "s1", "thesis": "It rounded totals.", "next": left}], "items": []})
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "true")
    ran = *run("pytest", "4 passed"), *run('git commit -am "Round"')
    memory.ingest(chat(1, EXPORT, *edit("a.py"), *ran, agent("Rounded.")))
    assert len(model.prompts) == 1
    assert left not in memory.brief().handover and "“Rounded.”" in memory.brief().handover
