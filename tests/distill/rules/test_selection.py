"""The main job from end to end: noise stays out, and a calm decision gets in."""

from pathlib import Path

from tests.chats import agent, chat
from tests.transcripts import logs

PINGS = ("status?", "any update?", "are you done yet?", "how is it going?", "still running?")


def test_status_pings_and_a_subagents_log_leave_one_entry(memory):
    turns = [turn for ping in PINGS * 4 for turn in (ping, agent("Still working on it."))]
    chat(1, *turns[:20], "build passed", agent("Good."), "we will use SQLite", agent("Understood."), *turns[20:])
    subagent = logs.claude(
        logs.user("Search the repository. Always report full paths, and never edit a file.", isSidechain=True),
        logs.assistant("I decided to use ripgrep. There are 14 matches.", isSidechain=True),
    )
    Path("chats/agent-1.jsonl").write_text(subagent, encoding="utf-8")
    assert memory.ingest("chats").added == 2
    (entry,) = memory.entries()
    assert "SQLite" in entry.text
    assert memory.brief().items == [entry]


def test_a_calm_decision_is_carried_and_a_heated_debate_is_at_most_its_outcome(memory):
    debate = [
        "No, don't call that variable `data`, it tells me nothing!",
        "NO. `info` is just as bad. Rename it again!!",
        "Wrong again! I said a MEANINGFUL name, not `tmp_val`!",
        "Stop! Why did you go back to `data`?? Never call it that!",
        "No no no. Just name the variable `pending_jobs` and be done with it!",
    ]
    decision = "We'll use Postgres advisory locks instead of Redis for the job queue, since we already run Postgres."
    turns = [turn for said in debate for turn in (agent("I renamed the variable."), said)]
    memory.ingest(chat(1, "Add a worker for the job queue.", *turns, agent("How should it lock a job?"), decision))
    first, *rest = memory.brief().items
    assert "advisory locks" in first.text
    assert len(rest) <= 1
    assert all("pending_jobs" in entry.text for entry in rest)
    assert all(entry.salience > first.salience for entry in rest)


def test_hearsay_about_a_concern_that_the_person_never_raised(memory):
    memory.ingest(chat(1, "Apparently we always run the tests with pytest now."))
    assert [entry.authority for entry in memory.entries()] == ["hearsay"]
