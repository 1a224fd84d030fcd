from tests.transcripts.logs import opencode, prompts, read, turns, typed
from tests.transcripts.logs import opencode_message as message


def tool(name, arguments, **state):
    return message("assistant", {"type": "tool", "tool": name, "state": {"input": arguments, **state}})


def test_only_what_was_typed_is_the_persons():
    injected = {"type": "text", "text": "Always use tabs.", "synthetic": True}
    template = "# Release\n\n## Steps\nNever skip one.\n\n## Output\nA table."
    session = read(
        opencode(
            message("user", {"type": "file"}, injected, "Hi"),
            message("user", template),
            message("assistant", "So far", summary=True),
        )
    )
    assert turns(session) == [("person", "say", "Hi"), ("machine", "say", template), ("machine", "summary", "So far")]


def test_a_line_of_progress_before_the_export_is_skipped():
    text = opencode(message("user", "Hi"))
    assert read(f"Exporting session: ses_1\n{text}").events[0].line == read(text).events[0].line + 1


def test_a_child_session_has_no_person():
    session = read(opencode(message("user", "Look around"), parentID="ses_0"))
    assert (session.scripted, session.has_person) == (True, False)


def test_a_headless_prompt_loses_the_quotes_that_the_command_line_added():
    no_questions = [{"permission": "question", "action": "deny"}]
    session = read(opencode(message("user", '"Say \\"shop\\"."\n'), permission=no_questions))
    assert (session.scripted, typed(session), prompts(session)) == (True, [], ['Say "shop".'])


def test_answers_refusals_and_interruptions():
    refusal = "Error: The user rejected permission for it with the following feedback: keep the table"
    session = read(
        opencode(
            tool("question", {"questions": [{"question": "Which store?"}]}, metadata={"answers": [["SQLite"]]}),
            tool("bash", {}, status="error", error=refusal),
            tool("bash", {}, output=refusal, metadata={"exit": 1}),
            message("assistant", error={"name": "MessageAbortedError"}),
        )
    )
    by_person = [turn[1:] for turn in turns(session) if turn[0] == "person"]
    assert by_person == [("answer", "Which store? SQLite"), ("reject", "keep the table"), ("interrupt", "")]


def test_undone_messages_are_left_out():
    text = opencode(message("user", "Hi", id="m1"), message("user", "Use Redis.", id="m2"), revert={"messageID": "m2"})
    assert typed(read(text)) == ["Hi"]


def test_a_fork_keeps_event_ids():
    one, other = (read(opencode(message("user", "Hi", id=name, time={"created": 1772359200123}))) for name in "ab")
    assert one.events[0].id == other.events[0].id != ""
