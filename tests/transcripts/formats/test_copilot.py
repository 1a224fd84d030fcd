from tests.transcripts.logs import calls, jsonl, read, turns, typed
from tests.transcripts.others import document, request


def test_patches_are_replayed_and_a_request_that_was_taken_back_is_gone():
    session = read(
        jsonl(
            {"kind": 0, "v": {"sessionId": "s1", "requests": [request("r1", "Hello.")]}},
            {"kind": 2, "k": ["requests"], "v": [request("r2", "Use floats.")]},
            {"kind": 1, "k": ["inputState", "inputText"], "v": "half typed"},
            {"kind": 2, "k": ["requests"], "i": 1, "v": [request("r3", "Use cents.", {"value": "Swi"})]},
            {"kind": 2, "k": ["requests", 1, "response"], "i": 0, "v": [{"value": "Switching."}]},
            {"kind": 1, "k": ["requests", 9, "result"], "v": {}},
        )
    )
    assert [(event.text, event.line, event.end_line) for event in session.events] == [
        ("Hello.", 1, 1),
        ("Use cents.", 4, 5),
        ("Switching.", 4, 5),
    ]
    assert [problem.line for problem in session.problems] == [6]


def test_buttons_are_no_prompts_and_edits_and_refusals_are_kept():
    terminal = {"commandLine": {"original": "npm i"}}
    refused = {"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "toolSpecificData": terminal}
    response = [
        {"kind": "thinking", "value": "Hm."},
        {"value": "Editing "},
        {"kind": "inlineReference", "inlineReference": {"path": "/shop/cart.py"}},
        {"kind": "textEditGroup", "uri": {"path": "/shop/cart.py"}},
        refused | {"isConfirmed": {"type": 0}},
    ]
    session = read(document({"requests": [request("r1", "@agent Try Again", *response)]}))
    assert turns(session) == [
        ("agent", "say", "Editing `cart.py`"),
        ("agent", "call", ""),
        ("agent", "call", ""),
        ("person", "reject", ""),
    ]
    assert [(call.command, call.failed) for call in calls(session)] == [("/shop/cart.py", False), ("npm i", True)]


def test_the_cli_marks_what_a_skill_or_a_parent_agent_sent():
    events = [
        ("session.start", {"sessionId": "s1", "context": {"cwd": "/shop", "branch": "tax"}}),
        ("user.message", {"content": "Use cents."}),
        ("user.message", {"content": "Always lint.", "source": "skill-lint"}),
        ("user.message", {"content": "Never stop.", "parentToolCallId": "t0"}),
        ("tool.execution_start", {"toolCallId": "t1", "toolName": "bash", "arguments": {"command": "ls"}}),
        ("tool.execution_complete", {"toolCallId": "t1", "success": False}),
    ]
    session = read(jsonl(*({"type": kind, "data": data} for kind, data in events)))
    assert (session.id, session.cwd, session.events[0].branch, typed(session)) == ("s1", "/shop", "tax", ["Use cents."])
    assert [(call.command, call.failed) for call in calls(session)] == [("ls", True)]
