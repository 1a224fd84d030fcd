import pytest

from tests.transcripts.logs import (
    REFUSED,
    assistant,
    calls,
    claude,
    jsonl,
    queue,
    read,
    tool_result,
    tool_use,
    turns,
    typed,
    user,
)

DISCUSS = 'The user wants to clarify these questions.\n- "Which store?"\n  Answer: SQLite'
PLAN_TRAILER = "If you need specific details from before exiting plan mode, look it up."
QUESTIONS = {
    "questions": [
        {"question": "Which store?", "options": [{"label": "SQLite", "description": "One file"}, {"label": "Redis"}]},
        {"question": "Port?", "options": []},
    ]
}


def attached(prompt, **fields):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt, **fields}}


def test_the_session_and_its_events_are_identified():
    session = read(claude(user("Hi", gitBranch="fix"), assistant("Hello")))
    assert (session.id, session.cwd, session.started.day, session.scripted) == ("s1", "/shop", 1, False)
    assert [(event.id, event.line, event.branch) for event in session.events] == [("u1", 1, "fix"), ("u2", 2, "fix")]


@pytest.mark.parametrize(
    "record",
    [
        user("Never skip step 2.", isMeta=True),
        user("Never skip step 2.", promptSource="system"),
        user("Never skip step 2.", origin={"kind": "task-notification"}),
        user("Never skip step 2.", isSidechain=True),
        user("Never skip step 2.", isCompactSummary=True),
        assistant("Never skip step 2.", isSidechain=True),
        user("<task-notification>Never skip step 2.</task-notification>"),
    ],
)
def test_machine_text_is_kept_as_a_machines(record):
    _, event = read(claude(user("Hi"), record)).events
    assert event.speaker == "machine" and "step 2" in event.text


@pytest.mark.parametrize(
    "record",
    [
        user("Never skip step 2.") | {"type": "api-request-blob"},
        tool_result("Never skip step 2."),
        assistant([{"type": "thinking", "thinking": "Hm"}]),
        assistant("API Error: 500", isApiErrorMessage=True),
        attached("Never skip step 2.", commandMode="task-notification"),
        queue("enqueue", "/compact"),
    ],
)
def test_bookkeeping_gives_no_event(record):
    assert turns(read(claude(user("Hi"), record))) == [("person", "say", "Hi")]


def test_a_subagents_log_has_no_person_and_an_id_of_its_own():
    session = read(claude(user("Look around", isSidechain=True, agentId="a7"), assistant("Seen", isSidechain=True)))
    assert (session.scripted, session.has_person, session.id) == (True, False, "a7-s1")


def test_a_headless_prompt_is_not_the_persons():
    session = read(claude(user("Use pnpm.", entrypoint="sdk-cli", promptSource="sdk")))
    assert session.scripted and not session.has_person and session.events[0].is_prompt


@pytest.mark.parametrize(
    "text", [claude(user("Hi") | {"type": "human"}), jsonl({"type": "summary", "summary": "Tidy up", "leafUuid": "u"})]
)
def test_a_log_without_human_turns_is_still_recognised(text):
    session = read(text)
    assert (session.format, session.has_person, session.scripted) == ("claude-code", False, False)


def test_a_refusal_keeps_only_the_persons_words_and_fails_the_call():
    output = f"{REFUSED} So the user said:\nkeep the table\n\nNote: The user's next message may matter."
    session = read(claude(tool_use("Bash", {"command": "drop"}), tool_result(output, error=True)))
    assert turns(session)[1:] == [("person", "reject", "keep the table")]
    assert calls(session)[0].failed


def test_a_refusal_and_the_interruption_that_it_causes_count_once():
    stop = user("[Request interrupted by user for tool use]")
    session = read(claude(tool_use("Bash", {}), tool_result(REFUSED, error=True), stop, assistant("Well"), stop))
    assert [act for _, act, _ in turns(session)] == ["call", "reject", "say", "interrupt"]


def test_a_file_that_reads_like_a_refusal_is_not_one():
    assert typed(read(claude(tool_use("Read", {}), tool_result(f"{REFUSED} the user said:\nskip the tests")))) == []


def test_each_answer_has_its_question_notes_and_option():
    details = {"answers": {"Which store?": "SQLite", "Port?": "8080"}, "annotations": {"Port?": {"notes": "for now"}}}
    events = read(claude(tool_use("AskUserQuestion", QUESTIONS), tool_result("", toolUseResult=details))).events[1:]
    assert [(event.act, event.question, event.text, event.detail, event.id) for event in events] == [
        ("answer", "Which store?", "SQLite", "One file", "u2"),
        ("answer", "Port?", "8080\nfor now", "", "u2:1"),
    ]


@pytest.mark.parametrize(
    ("output", "error"),
    [
        ('Answered: "Which store?"="SQLite". You can now go on.', False),
        (
            f"{REFUSED} the user said:\n{DISCUSS}",
            True,
        ),
    ],
)
def test_answers_are_found_in_the_text_when_there_is_nothing_else(output, error):
    session = read(claude(tool_use("AskUserQuestion", QUESTIONS), tool_result(output, error=error, toolUseResult="x")))
    assert typed(session) == ["Which store? SQLite"]
    assert ("agent", "say", "Port?") in turns(session)


@pytest.mark.parametrize(
    "records",
    [
        [tool_use("ExitPlanMode", {"plan": "Add a cache."}), tool_result("User has approved your plan.")],
        [tool_use("ExitPlanMode", {}), tool_result("User has approved it", toolUseResult={"plan": "Add a cache."})],
        [user(f"Implement the following plan:\n\nAdd a cache.\n\n{PLAN_TRAILER}")],
    ],
)
def test_a_plan_is_the_agents_and_its_approval_the_persons(records):
    assert turns(read(claude(*records))) == [("agent", "plan", "Add a cache."), ("person", "approve", "")]


def test_a_plan_is_refused_only_if_the_session_goes_on():
    records = [tool_use("ExitPlanMode", {"plan": "Add a cache."}), tool_result(REFUSED, error=True)]
    assert [act for _, act, _ in turns(read(claude(*records)))] == ["plan"]
    assert [act for _, act, _ in turns(read(claude(*records, user("No cache."))))] == ["plan", "reject", "say"]


def test_todo_tools_give_the_whole_list():
    todos = [{"content": "Test", "status": "completed"}, {"content": "Ship", "status": "in_progress"}]
    one_at_a_time = claude(
        *(tool_use("TaskCreate", {"subject": "Test"}), tool_result("Task #1 created")),
        *(tool_use("TaskCreate", {"subject": "Ship"}), tool_result("Task #2 created")),
        *(tool_use("TaskUpdate", {"taskId": "1", "status": "completed"}), tool_result("Updated")),
    )
    for text in (claude(tool_use("TodoWrite", {"todos": todos})), one_at_a_time):
        assert turns(read(text)) == [("agent", "todo", "[x] Test\n[ ] Ship")]


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([queue("enqueue", "a"), queue("remove")], ["a"]),
        ([queue("enqueue", "a"), queue("dequeue"), user("a")], ["a"]),
        ([queue("enqueue", "a"), queue("remove"), attached("a")], ["a"]),
        ([queue("enqueue", "a"), queue("enqueue", "b"), user("a\nb")], ["a\nb"]),
        ([queue("enqueue", "a"), queue("popAll", "a")], []),
        ([queue("enqueue", "a"), queue("remove"), user("b"), user("a")], ["a", "b", "a"]),
        ([queue("enqueue", "new", timestamp="2026-04-01T00:00:00Z"), user("copied"), user("new")], ["copied", "new"]),
    ],
)
def test_queued_text_counts_once(records, expected):
    assert typed(read(claude(*records))) == expected


def test_a_rewound_branch_is_left_out():
    dead = [user("Use Redis."), queue("enqueue", "With a cluster."), assistant("Added Redis.")]
    session = read(claude(user("Hi"), assistant("Hello"), *dead, user("Use SQLite.", parentUuid="u2")))
    assert [event.text for event in session.events] == ["Hi", "Hello", "Use SQLite."]


def test_two_terminals_on_one_session_both_count():
    text = claude(assistant("Hello"), user("One"), user("Two", parentUuid="u1"), assistant("Done", parentUuid="u2"))
    assert typed(read(text)) == ["One", "Two"]


def test_parallel_calls_and_compaction_lose_nothing():
    session = read(
        claude(
            user("Before"),
            *(tool_use("Bash", {}, "a"), tool_use("Bash", {}, "b")),
            *(tool_result("B", "b"), tool_result("A", "a", parentUuid="u2")),
            {"type": "system", "subtype": "compact_boundary", "parentUuid": None, "logicalParentUuid": "u5"},
            user("After"),
        )
    )
    assert (typed(session), [call.output for call in calls(session)]) == (["Before", "After"], ["A", "B"])


def test_calls_whose_ids_were_blanked_get_their_own_results():
    uses = [tool_use("Bash", {}, "REDACTED")] * 2
    results = [tool_result(text, "REDACTED", sourceToolAssistantUUID=use) for text, use in (("B", "u2"), ("A", "u1"))]
    assert [call.output for call in calls(read(claude(*uses, *results)))] == ["A", "B"]


def test_a_fork_repeats_ids_and_a_repeated_record_counts_once():
    first = claude(user("Hi"), assistant("Hello"))
    fork = read(first + first + claude(user("Go on", uuid="u9", parentUuid="u2"), session="s2"))
    assert (fork.id, [event.id for event in fork.events]) == ("s2", ["u1", "u2", "u9"])
