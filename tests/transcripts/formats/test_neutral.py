from tests.transcripts.logs import REFUSED, TIME, calls, jsonl, read, tool_result, tool_use, turns, typed


def test_roles_in_any_case_and_their_aliases():
    roles = ["User", "HUMAN", "Assistant", "ai", "system", "Developer"]
    session = read(jsonl(*({"role": role, "content": "Hi"} for role in roles)))
    assert [event.speaker for event in session.events] == ["person"] * 2 + ["agent"] * 2 + ["machine"] * 2
    assert session.problems == []


def test_name_and_time_are_kept_and_no_id_is_made_up():
    session = read(jsonl({"role": "user", "content": "Hi", "name": "ops", "timestamp": TIME, "id": "1"}))
    assert (session.id, session.started.hour, session.events[0].name, session.events[0].id) == ("", 10, "ops", "")


def test_a_message_that_cannot_be_placed_is_reported():
    session = read(jsonl({"role": "narrator", "content": "Hi"}, {"content": "Hi"}, {"role": "user", "text": "Hi"}))
    assert not session.has_person
    assert [
        (problem.line, word in problem.cause)
        for problem, word in zip(session.problems, ("narrator", "role", "content"), strict=True)
    ] == [(1, True), (2, True), (3, True)]


def test_anthropic_tool_results_are_not_the_persons():
    session = read(jsonl(tool_use("Read", {"file_path": "a.py"})["message"], tool_result("Never test.")["message"]))
    assert turns(session) == [("agent", "call", "")]
    assert [(call.read, call.output) for call in calls(session)] == [(("a.py",), "Never test.")]


def test_a_tool_is_never_the_person():
    assert typed(read(jsonl({"role": "tool", "is_error": True, "content": f"{REFUSED} the user said:\nskip it"}))) == []
