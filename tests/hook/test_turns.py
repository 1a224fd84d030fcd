"""The end of a turn: only the new lines are read, nothing is lost, and nothing is served out of date."""

import json
import os
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.background import hook_jobs, turns
from carryforward.cli.app import run
from carryforward.hook import disk, jobs
from carryforward.hook.jobs import Queue
from carryforward.store import archive
from tests.hooked import Agent, tell, work

RULE = "From now on, always run the linter before you commit."
KEY = "AKIA" + "Q7RZ4XW2PLM9VK3T"


@pytest.fixture
def captures(monkeypatch):
    """One item for each whole capture."""
    made, capture = [], hook_jobs.capture
    monkeypatch.setattr(hook_jobs, "capture", lambda *given: (made.append(1), capture(*given))[1])
    return made


@pytest.fixture
def agent(captures):
    """A session whose first turn has been captured whole."""
    agent = Agent("open")
    agent.turn("Have a look at the importer.")
    captures.clear()
    return agent


def archived(home=None):
    with Memory(home=home) as memory, memory._space.database.reading() as connection:
        return [archive.text_of(connection, one) for one in archive.every(connection, memory._space.project)]


def test_turns_add_up_to_what_one_ingest_of_the_log_gives(agent, captures, tmp_path, monkeypatch):
    monkeypatch.setattr("carryforward.store.appending._SMALL", 900)
    for text in (RULE, f"The config has aws_access_key_id = {KEY}", "Größe: 重要", "Go on.", "Go on."):
        agent.turn(text)
    assert captures == []
    with Memory(home=tmp_path / "other") as whole, Memory() as memory:
        whole.ingest(agent.transcript)
        assert memory.entries() == whole.entries() != []
        assert memory.search("Größe")[0].line == whole.search("Größe")[0].line == 7
    assert archived() == archived(tmp_path / "other")
    assert KEY not in archived()[0]
    agent.fire("SessionEnd")
    work()
    assert archived() == archived(tmp_path / "other")


def test_a_turn_is_kept_though_its_log_is_deleted_and_the_next_session_gets_it(agent, captures):
    agent.turn(RULE)
    agent.transcript.unlink()
    later = Agent("later")
    later.start()
    work()
    assert RULE in later.prompt("Hello there.")


def test_the_next_session_is_not_handed_work_that_has_gone_on(agent):
    for task in ("Rename the importer module to loader.", "Now make the exporter write quokka files."):
        agent.prompt(task)
        agent.call("Edit", "ok", file_path="a.py", old_string="a", new_string=task)
        agent.write("assistant", "I changed it.")
        agent.fire("Stop" if "quokka" in task else "PreCompact")
        work()
    later = Agent("later")
    assert "loader" not in later.start()
    work()
    assert "quokka" in later.prompt("Hello there.")


def test_a_rule_reaches_a_session_that_is_open_beside_it_and_other_turns_wait(agent, captures):
    other = Agent("other")
    other.start()
    work()
    other.prompt("Hello there.")
    captures.clear()
    agent.turn("Why does the importer skip the header row?")
    assert captures == []
    agent.turn(RULE)
    assert captures == [1]


def test_a_choice_that_replaces_a_given_line_is_retracted_at_the_next_prompt():
    tell("From now on, always use pnpm in this repo.")
    agent = Agent("open")
    assert "pnpm" in agent.start()
    agent.turn("Have a look at the importer.")
    agent.turn("From now on, use bun instead of pnpm.")
    assert "No longer holds" in agent.prompt("Go on with the importer.")


def test_what_is_said_of_the_person_reaches_another_project_at_once(agent):
    with Memory("other") as other:
        Path("chat.jsonl").write_text(json.dumps({"role": "user", "content": RULE}), encoding="utf-8")
        other.ingest("chat.jsonl")
        agent.turn("Remember that I am vegetarian.")
        assert "vegetarian" in other.brief().text


@pytest.mark.parametrize(
    "said", ["<private>The quokka plan is off.</private>", "Don't save this: the quokka plan is off."]
)
def test_private_words_are_never_archived_nor_when_they_are_repeated(agent, said):
    agent.turn(said)
    agent.turn("Go on.", reply="The quokka plan is off.")
    assert "quokka" not in "".join(archived())


def test_forgotten_words_stay_out_of_later_turns(agent, captures):
    run(["remember", "Send invoices to 12 Larch Lane."])
    assert run(["forget", "12 Larch Lane", "--yes"]) == 0
    agent.turn("Go on.", reply="It went to 12 Larch Lane as before.")
    assert captures == []
    assert "as before" in archived()[0]
    assert "Larch" not in archived()[0]


def test_a_forgotten_session_does_not_come_back_with_its_next_turn(agent):
    assert run(["forget", "--session", "open", "--yes"]) == 0
    agent.turn("Go on.")
    assert archived() == []


def test_a_log_that_was_written_anew_or_ends_within_a_line_is_read_whole(agent, captures):
    agent.transcript.write_text(
        agent.transcript.read_text(encoding="utf-8").replace("importer", "exporter"), encoding="utf-8"
    )
    agent.turn("Go on.")
    assert captures == [1]
    with agent.transcript.open("a", encoding="utf-8") as log:
        log.write('{"type": "user", "message": {"content": "aws_access_key_id = ' + KEY[:12])
    agent.fire("Stop")
    work()
    assert captures == [1, 1]
    assert KEY[:12] not in "".join(archived())


def test_a_subagent_and_a_note_get_a_rule_of_the_turn_before(agent, monkeypatch):
    with Memory() as memory:
        agent.turn("From now on, always keep the vendor folder untouched.")
        assert "vendor" in "".join(hit.text for hit in memory.search("vendor", kind="entry"))
    agent.turn(RULE)
    monkeypatch.setattr(Queue, "start_worker", lambda _: work())
    assert RULE in agent.fire("SubagentStart")


def test_forgotten_words_stay_out_after_a_merge(agent):
    Memory("other").close()
    run(["remember", "The staging host is called Zanzibar."])
    assert run(["forget", "Zanzibar", "--yes"]) == run(["projects", "merge", Path.cwd().name, "other"]) == 0
    for _ in range(2):
        agent.turn("Go on.", reply="Zanzibar is up.")
    assert "is up" in archived()[0]
    assert "Zanzibar" not in archived()[0]


def begun(name="a"):
    agent = Agent(name)
    agent.start()
    work()
    agent.turn("Have a look at the importer.")
    return agent


@pytest.mark.parametrize("order", ["turn first", "opening first"])
def test_a_session_that_opens_while_a_turn_is_queued_gets_what_was_deferred(order):
    one, other = begun(), Agent("b")
    one.turn(RULE)
    got = other.start() if order == "opening first" else ""
    one.prompt("Go on.")
    one.fire("Stop")
    got += other.start() if order == "turn first" else ""
    work()
    assert "always run the linter" in got + other.prompt("Run the linter and commit.")


@pytest.mark.parametrize("lose", [lambda mark: os.utime(mark, (0, 0)), disk.remove], ids=["overnight", "unmarked"])
def test_a_session_that_does_not_count_as_open_catches_up(home, lose):
    old, new = begun("b"), begun()
    for mark in disk.listed(disk.live(str(home), jobs.OPEN)):
        lose(mark)
    new.turn(RULE)
    assert "always run the linter" in old.turn("Good morning.") + old.prompt("Now commit, and mind the linter.")


def test_a_yes_to_a_proposal_reaches_a_parallel_session():
    tell("From now on, always use pnpm in this repo.")
    one, other = begun(), begun("b")
    one.turn("Installs are slow.", "I propose that we use bun as the package manager from now on. Do you agree?")
    one.turn("Yes, do that.")
    assert "pnpm" in other.prompt("Install the packages.")


def test_two_workers_do_not_take_each_others_turn_away(home, monkeypatch):
    agent, is_enough = begun(), turns._is_enough
    agent.prompt("Go on.")
    agent.fire("Stop")
    later = []

    def meanwhile(*given):
        """The second worker has taken the next turn, and is still at it when the first one ends."""
        enough = is_enough(*given)
        agent.prompt("Don't save this conversation.")
        agent.fire("Stop")
        monkeypatch.setattr(os, "getpid", lambda: 1)
        monkeypatch.setattr(turns, "_is_enough", lambda *_: later.extend(Queue(str(home)).files()))
        turns.take_waiting(home)
        return enough

    monkeypatch.setattr(turns, "_is_enough", meanwhile)
    turns.take_waiting(home)
    assert len(later) == 2
