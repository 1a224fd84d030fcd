"""One short exchange in each format of the editors, chat sites and text exports."""

import json

from tests.transcripts.logs import TIME, jsonl


def document(value):
    return json.dumps(value, indent=1, ensure_ascii=False)


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


def node(name, parent, role, text, **fields):
    content = {"content_type": "text", "parts": [text]}
    return {name: {"id": name, "parent": parent, "message": {"author": {"role": role}, "content": content, **fields}}}


def chatgpt(name, *nodes, leaf=""):
    mapping = {key: value for one in nodes for key, value in one.items()}
    return {"create_time": 1772359200.5, "mapping": mapping, "current_node": leaf, "id": name}


def claude_ai(name, *messages):
    return {"uuid": name, "created_at": TIME, "chat_messages": list(messages)}


def shown(kind, text, how="say", **fields):
    return {"ts": 1772359200000, "type": how, how: kind, "text": text, **fields}


def request(name, text, *response, **fields):
    return {"requestId": name, "message": {"text": text}, "response": list(response), **fields}


def pi(role, content, second, **fields):
    message = {"role": role, "content": content, "timestamp": 1772359200001 + 1000 * second}
    return {"type": "message", "message": message | fields.pop("message", {}), **fields}


def cursor(role, *content):
    return {"role": role, "message": {"content": list(content)}}


def samples(prompt, reply):
    asked = request("r1", prompt, {"value": reply})
    human, assistant = ({"uuid": who, "sender": who} for who in ("human", "assistant"))
    return {
        "aider": f"# aider chat started at 2026-03-01 10:00:00\n\n#### {prompt}  \n\n{reply}\n",
        "chatgpt": document([chatgpt("c1", node("a", None, "user", prompt), node("b", "a", "assistant", reply))]),
        "claude-ai": document([claude_ai("c1", human | {"text": prompt}, assistant | {"content": blocks(reply)})]),
        "cline shown": document([shown("text", prompt), shown("completion_result", reply)]),
        "cline sent": document(
            [
                {"role": "user", "content": blocks(f"<task>\n{prompt}\n</task>", "<environment_details>\nAlways")},
                {"role": "assistant", "content": blocks(reply)},
            ]
        ),
        "copilot-chat document": document({"responderUsername": "Copilot", "requests": [asked]}),
        "copilot-chat patches": jsonl({"kind": 0, "v": {"requests": []}}, {"kind": 2, "k": ["requests"], "v": [asked]}),
        "copilot-cli": jsonl(
            {"type": "user.message", "id": "e1", "data": {"content": prompt}},
            {"type": "assistant.message", "id": "e2", "data": {"content": reply}},
        ),
        "cursor": jsonl(
            cursor("user", *blocks(f"<rules>Always</rules>\n<user_query>\n{prompt}\n</user_query>")),
            cursor("assistant", *blocks(f"{reply}\n\n[REDACTED]")),
        ),
        "cursor-export": "# Cart\n_Exported on 3/21/2026 at 9:00:00 GMT+8 from Cursor (2.0)_\n\n"
        f"---\n\n**User**\n\n{prompt}\n\n---\n\n**Cursor**\n\n{reply}\n\n---\n",
        "pi": jsonl(
            {"type": "session", "id": "s1", "cwd": "/shop", "timestamp": TIME},
            pi("user", blocks(prompt), 1),
            pi("assistant", blocks(reply), 2),
        ),
        "specstory": f"_**User**_\n\n{prompt}\n\n---\n\n_**Assistant**_\n\n{reply}\n",
        "terminal": f"> {prompt}\n\n⏺ {reply}\n",
    }
