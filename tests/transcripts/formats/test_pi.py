from tests.transcripts.logs import TIME, calls, jsonl, read, turns
from tests.transcripts.others import pi

CALL = {"type": "toolCall", "id": "t1", "name": "bash", "arguments": {"command": "ls"}}
ENTRIES = [
    pi("user", "Use cents.", 1, id="a", parentId=None),
    pi("user", "Use floats.", 2, id="dead", parentId="a"),
    pi("assistant", [CALL], 3, id="b", parentId="a"),
    pi("toolResult", "Never.", 4, id="c", parentId="b", message={"toolCallId": "t1", "isError": True}),
    pi("assistant", [], 5, id="d", parentId="c", message={"stopReason": "aborted"}),
    {"type": "compaction", "id": "e", "parentId": "d", "timestamp": TIME, "summary": "Cents."},
]


def session(name):
    return read(jsonl({"type": "session", "id": name, "cwd": "/shop", "timestamp": TIME}, *ENTRIES))


def test_the_live_branch_is_read():
    assert turns(session("s1")) == [
        ("person", "say", "Use cents."),
        ("agent", "call", ""),
        ("person", "interrupt", ""),
        ("machine", "summary", "Cents."),
    ]
    assert calls(session("s1"))[0].failed


def test_a_fork_repeats_ids():
    ids = [event.id for event in session("s1").events]
    assert ids == [event.id for event in session("s2").events]
    assert len(set(ids)) == 4
