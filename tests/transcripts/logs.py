"""Small transcripts in each JSON format, and ways to look at what was read."""

import json

from carryforward.transcripts.registry import reader_for

TIME = "2026-03-01T10:00:00Z"
REFUSED = "The user doesn't want to proceed with this tool use."
BRIEF = '<recalled-memory project="shop">\n- Always use tabs.\n</recalled-memory>'


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read(text):
    return reader_for(text).read(text)


def turns(session):
    return [(event.speaker.value, event.act.value, event.words) for event in session.events]


def typed(session):
    return [event.words for event in session.events if event.speaker == "person" and event.text]


def prompts(session):
    """Whoever wrote them."""
    return [event.words for event in session.events if event.is_prompt]


def calls(session):
    return [event.call for event in session.events if event.call]


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def assistant(content, **fields):
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return {"type": "assistant", "message": {"role": "assistant", "content": blocks}, **fields}


def tool_use(name, arguments, call_id="t1", **fields):
    return assistant([{"type": "tool_use", "id": call_id, "name": name, "input": arguments}], **fields)


def tool_result(output, call_id="t1", error=False, **fields):
    return user([{"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": error}], **fields)


def queue(operation, content=None, **fields):
    return {"type": "queue-operation", "operation": operation, "content": content, "uuid": None, **fields}


def claude(*records, session="s1"):
    """Each record follows the one before unless it names its own parent. The record on line n has the id "un"."""
    parent, chained = None, []
    for line, record in enumerate(records, 1):
        common = {"parentUuid": parent, "uuid": f"u{line}", "sessionId": session, "timestamp": TIME, "cwd": "/shop"}
        chained.append(common | record)
        parent = chained[-1]["uuid"] or parent
    return jsonl(*chained)


def event(kind, **payload):
    return {"type": "event_msg", "payload": {"type": kind, **payload}}


def item(kind, **payload):
    return {"type": "response_item", "payload": {"type": kind, **payload}}


def message(role, text, **payload):
    block = {"type": "output_text" if role == "assistant" else "input_text", "text": text}
    return item("message", role=role, content=[block], **payload)


def exchange(prompt, reply):
    """One turn of a rollout, with both of its messages written twice."""
    return [
        message("user", prompt),
        event("user_message", message=prompt),
        event("agent_message", message=reply),
        message("assistant", reply),
    ]


def function(name, arguments, output):
    return [
        item("function_call", name=name, arguments=json.dumps(arguments), call_id="c1"),
        item("function_call_output", output=output, call_id="c1"),
    ]


def codex(*records, time=TIME, **meta):
    header = {"type": "session_meta", "payload": {"id": "s1", "cwd": "/shop", "source": "cli", **meta}}
    return jsonl(*({"timestamp": time, **record} for record in (header, *records)))


GEMINI_HEADER = {"sessionId": "s1", "projectHash": "ab12", "startTime": TIME}


def gemini_message(number, kind, content, **fields):
    return {"id": f"message-number-{number}", "timestamp": TIME, "type": kind, "content": content, **fields}


def gemini(*messages):
    return json.dumps({**GEMINI_HEADER, "messages": messages}, indent=2)


def opencode_message(role, *parts, **info):
    parts = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    return {"info": {"role": role, **info}, "parts": parts}


def opencode(*messages, **info):
    return json.dumps({"info": {"id": "ses_1", "directory": "/shop", **info}, "messages": messages}, indent=2)


def samples(prompt="Use pnpm, café ✓.", reply="Switching."):
    """The same short session in every form: a prompt, a call of `ls` that fails, and a reply."""
    ls = {"command": "ls"}
    asked = gemini_message(1, "user", [{"text": prompt}])
    ran = gemini_message(2, "gemini", "", toolCalls=[{"name": "run_shell_command", "args": ls, "status": "error"}])
    answered = gemini_message(3, "gemini", reply)
    tool = {"type": "tool", "tool": "bash", "state": {"status": "error", "input": ls, "error": "no"}}
    neutral = [
        {"role": "user", "content": prompt},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "c", "function": {"name": "bash", "arguments": ls}}],
        },
        {"role": "tool", "tool_call_id": "c", "content": "Error: no"},
        {"role": "assistant", "content": reply},
    ]
    rollout = exchange(prompt, reply)
    return {
        "claude-code": claude(user(prompt), tool_use("Bash", ls), tool_result("no", error=True), assistant(reply)),
        "codex": codex(*rollout[:2], *function("shell", ls, "Exit code: 1\nOutput:\nno"), *rollout[2:]),
        "gemini log": jsonl(GEMINI_HEADER, asked, ran, answered),
        "gemini document": gemini(asked, ran, answered),
        "opencode document": opencode(opencode_message("user", prompt), opencode_message("assistant", tool, reply)),
        "neutral lines": jsonl(*neutral),
        "neutral list document": json.dumps(neutral, indent=1),
        "neutral wrapped document": json.dumps({"title": "A chat", "messages": neutral}),
    }
