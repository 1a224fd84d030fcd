from tests.transcripts.logs import GEMINI_HEADER, calls, gemini, jsonl, read, turns, typed
from tests.transcripts.logs import gemini_message as message


def test_only_what_was_typed_is_the_persons():
    session = read(
        gemini(
            message(1, "user", "<session_context>\n- **Workspace Directories:**\n  - /my shop\n</session_context>"),
            message(
                2, "user", [{"text": "See @a"}, {"text": "--- Content from referenced files ---"}, {"text": "Never"}]
            ),
            message(3, "user", "Always review in three steps.", displayContent=[{"text": "Review it"}]),
            message(4, "user", [{"functionResponse": {"response": {"output": "Never"}}}]),
            message(5, "info", "An update is ready."),
        )
    )
    assert (typed(session), len(session.events), session.id, session.cwd) == (
        ["See @a", "Review it"],
        2,
        "s1",
        "/my shop",
    )


def test_later_lines_update_a_message_in_place():
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "ls"}}
    result = [{"functionResponse": {"response": {"output": "Exit Code: 2"}}}]
    session = read(
        jsonl(
            GEMINI_HEADER,
            message(1, "gemini", "Look"),
            message(1, "gemini", "Looking", toolCalls=[call]),
            {"$patch": {"updates": [{"id": "message-number-1", "toolCalls": [{"id": "c", "result": result}]}]}},
        )
    )
    assert [(event.text, event.line, event.end_line) for event in session.events] == [("Looking", 3, 4), ("", 3, 4)]
    assert [(call.command, call.failed) for call in calls(session)] == [("ls", True)]


def test_a_result_is_read_without_the_clients_wrapping():
    def call(name, output, attributes=""):
        wrapped = f"<untrusted_context{attributes}>\n{output}\n</untrusted_context>"
        return {"name": name, "result": [{"functionResponse": {"response": {"output": wrapped}}}]}

    ran = call("run_shell_command", "Output: FAILED: cart\nOutput: 3\nExit Code: 1\nProcess Group PGID: 8211")
    session = read(gemini(message(1, "gemini", "", toolCalls=[ran, call("ask", "Output: 3", ' source="mcp"')])))
    assert [(call.output, call.failed) for call in calls(session)] == [
        ("FAILED: cart\nOutput: 3\nExit Code: 1", True),
        ("Output: 3", False),
    ]


def test_a_resume_neither_loses_nor_repeats_a_prompt():
    prompt = message(1, "user", "Use pnpm.")
    text = jsonl(GEMINI_HEADER, prompt, {"$set": {"messages": [prompt]}}, {"$patch": {"removeIds": [prompt["id"]]}})
    assert [(event.text, event.line) for event in read(text).events] == [("Use pnpm.", 2)]


def test_a_rewind_drops_the_message_and_all_after_it():
    prompts = [message(number, "user", text) for number, text in enumerate(["Hi", "Use Redis.", "Now", "Use SQLite."])]
    text = jsonl(GEMINI_HEADER, *prompts[:3], {"$rewindTo": prompts[1]["id"]}, prompts[3])
    assert typed(read(text)) == ["Hi", "Use SQLite."]


def test_refusal_and_interruption():
    result = [{"functionResponse": {"response": {"error": "[Operation Cancelled] Reason: User said no"}}}]
    refused = message(2, "gemini", "", toolCalls=[{"name": "replace", "status": "cancelled", "result": result}])
    session = read(gemini(message(1, "info", "Request cancelled."), refused))
    assert [act for _, act, _ in turns(session)] == ["interrupt", "call", "reject"]


def test_a_subagent_has_no_person():
    session = read(jsonl(GEMINI_HEADER | {"kind": "subagent"}, message(1, "user", "Look around")))
    assert (session.scripted, session.has_person) == (True, False)
