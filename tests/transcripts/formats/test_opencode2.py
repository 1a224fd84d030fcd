import json
from pathlib import Path

import pytest

from carryforward.agents import history_of
from carryforward.records.session import Edit
from carryforward.transcripts.reading import documents
from tests.transcripts.logs import calls, opencode, prompts, read, turns, typed
from tests.transcripts.opencode2 import FIRST_TABLES, MARCH, SECOND_TABLES, Database, call, message, prompt, reply

TABS = "From now on, always indent the Makefile with tabs, because make rejects spaces."


def sessions(path):
    return {document.session.id: document.session for document in documents(path)}


def test_an_export_gives_what_was_said_and_nothing_that_the_client_wrote():
    session = read(
        opencode(
            prompt("[Attachment unavailable after migration: a.txt (text/plain)]\n\nUse tabs."),
            *(message(kind, 3, text="Always use spaces.") for kind in ("synthetic", "system", "skill")),
            reply("Tabs it is."),
            message("idle", 4, outcome="succeeded"),
            message("agent-switched", 5, agent="plan"),
            message("compaction", 6, status="running", summary="So"),
            message("compaction", 7, status="completed", summary="So far"),
            prompt("Check the build.", 8, metadata={"schedule": {"run": 1}}),
            directory=None,
            location={"directory": "/blog"},
        )
    )
    assert turns(session) == [
        ("person", "say", "Use tabs."),
        ("agent", "say", "Tabs it is."),
        ("machine", "summary", "So far"),
        ("machine", "say", "Check the build."),
    ]
    assert (session.cwd, session.problems, session.scripted) == ("/blog", [], False)


def test_calls_have_their_output_and_outcome():
    session = read(
        opencode(
            call("shell", {"command": "make"}, content=[{"type": "text", "text": "no rule"}], metadata={"exit": 2}),
            call("read", {"path": "gone.py"}, error={"type": "tool.execution", "message": "File not found"}),
            call("edit", {"path": "a.py", "oldString": "x", "newString": "y"}),
            message("shell", 3, command="date", exit=0, output={"output": "Sunday"}),
        )
    )
    assert [(one.command, one.failed, one.output) for one in calls(session)] == [
        ("make", True, "no rule"),
        ("gone.py", True, "File not found"),
        ("a.py", False, ""),
        ("date", False, "Sunday"),
    ]
    assert calls(session)[2].edits == (Edit("a.py", "x", "y"),)


@pytest.mark.parametrize(
    ("kind", "words", "took", "said"),
    [
        ("permission.rejected", "Keep the table.", 6000, ["Keep the table."]),
        ("aborted", "The user declined this tool call", 900, [""]),
        ("tool.execution", "The user rejected permission for it with the following feedback: Ask.", 5, ["Ask."]),
        ("permission.rejected", "Never drop tables, says the policy plug-in.", 40, []),
        ("permission.rejected", "Permission denied: shell", 6000, []),
        ("permission.rejected", "This non-interactive run cannot ask the user for permission.", 6000, []),
    ],
)
def test_a_refusal_is_the_persons_only_where_they_made_it(kind, words, took, said):
    session = read(opencode(call("shell", {"command": "dropdb"}, took, error={"type": kind, "message": words})))
    assert [turn for turn in turns(session) if turn[0] == "person"] == [("person", "reject", text) for text in said]


def test_answers_interruptions_and_undoing():
    text = opencode(
        call("question", {"questions": [{"question": "Which store?"}]}, metadata={"answers": [["SQLite"]]}),
        message("assistant", 3, content=[], error={"type": "aborted"}),
        prompt("Use Redis.", 4),
        revert={"messageID": "msg_4"},
    )
    assert [turn[1:] for turn in turns(read(text))[1:]] == [("answer", "Which store? SQLite"), ("interrupt", "")]


@pytest.mark.parametrize(
    ("stored", "words", "scripted"),
    [
        ('"Say \\"shop\\" twice."', 'Say "shop" twice.', True),
        ('"Cart" is now "basket"', '"Cart" is now "basket"', False),
    ],
)
def test_the_quotes_of_a_command_line_tell_a_headless_run(stored, words, scripted):
    session = read(opencode(prompt(stored)))
    assert (prompts(session), session.scripted, session.has_person) == ([words], scripted, not scripted)


@pytest.mark.parametrize("changed", [message("prompt", text="Use tabs."), message("user", parts=["Use tabs."])])
def test_a_message_of_an_unknown_form_is_a_problem(changed):
    session = read(opencode(changed, prompt("Go on.", 1), message("theme-switched", 2)))
    assert (typed(session), len(session.problems)) == (["Go on."], 1)


def test_a_fork_counts_once_and_a_subagents_prompt_not_at_all(memory):
    database = Database(SECOND_TABLES)
    database.add("ses_a", prompt(TABS), reply("Yes."))
    database.add("ses_b", prompt(TABS) | {"id": "msg_9_0"}, fork="ses_a")
    database.add("ses_c", prompt("From now on, never read the vendor folder.", 5), parent="ses_a")
    assert memory.ingest(history_of([Path.cwd()])).added == 3
    (entry,) = memory.entries()
    assert ("Makefile" in entry.text, len(entry.provenance)) == (True, 1)


def test_an_upgraded_database_gives_each_turn_of_either_version_once():
    database = Database(FIRST_TABLES)
    database.add_in_first_version("ses_a", prompt("Copied."), prompt("Undone in two.", 1), prompt("Back in one.", 30))
    database.add_in_first_version("ses_b", prompt("Never copied.", 2))
    before = sessions(database.path)["ses_a"]
    database = Database(SECOND_TABLES)
    database.mark_copied(10)
    database.add("ses_a", prompt("Copied."), prompt("In two.", 20))
    after = sessions(database.path)
    assert typed(after["ses_a"]) == ["Copied.", "In two.", "Back in one."]
    assert typed(after["ses_b"]) == ["Never copied."]
    assert after["ses_a"].events[0] == before.events[0]


def test_another_channels_database_is_found():
    database = Database(SECOND_TABLES, name="opencode-nightly.db")
    database.add("ses_a", prompt(TABS))
    assert (history_of([Path.cwd()]), history_of([Path.home()])) == ([database.path], [])


def test_the_former_storage_folder_is_read_until_a_database_has_the_session(memory):
    storage = Path.home() / ".local/share/opencode/storage"
    for name, record in {
        "session/p1/ses_a": {"id": "ses_a", "directory": str(Path.cwd()), "time": {"created": MARCH}},
        "message/ses_a/msg_1": {"id": "msg_1", "role": "assistant", "time": {"created": MARCH + 9}},
        "message/ses_a/msg_2": {"id": "msg_2", "role": "user", "time": {"created": MARCH}},
        "part/msg_1/prt_1": {"type": "text", "text": "Yes."},
        "part/msg_2/prt_2": {"type": "text", "text": TABS},
    }.items():
        (storage / name).parent.mkdir(parents=True, exist_ok=True)
        (storage / f"{name}.json").write_text(json.dumps(record), encoding="utf-8")
    (path,) = history_of([Path.cwd()])
    assert turns(sessions(path)["ses_a"]) == [("person", "say", TABS), ("agent", "say", "Yes.")]
    assert memory.ingest([path]).added == 1

    database = Database(SECOND_TABLES)
    database.add("ses_a", prompt(TABS))
    assert history_of([Path.cwd()]) == [database.path]
