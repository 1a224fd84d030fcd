"""A scripted model on loopback that speaks each client's wire protocol, and keeps the requests."""

import json
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    name: str
    arguments: dict
    namespace: str = ""  # for Codex, an MCP server's


@dataclass
class Failure:
    status: int
    error: dict
    headers: dict[str, str] = field(default_factory=dict)


# Say this, call this, fail so, hang until the event is set, or do what the function makes of the request.
Step = str | Call | Failure | threading.Event | Callable[[str], str | Call | Failure]
Aside = Callable[[str], str | int]  # a plug-in's call, to the text of its answer or the status of a failure


def anthropic(step: str | Call, name: str) -> list[dict]:
    usage = {"input_tokens": 10, "output_tokens": 5}
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step.name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    message = {"id": f"msg_{name}", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step: str | Call, name: str) -> list[dict]:
    if isinstance(step, Call):
        item = {"type": "function_call", "call_id": name, "name": step.name, "arguments": json.dumps(step.arguments)}
        item |= {"namespace": step.namespace} if step.namespace else {}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    done = {"id": name, "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": done},
    ]


def gemini(step: str | Call, _: str) -> list[dict]:
    part = {"functionCall": {"name": step.name, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 15}}]


def chat(step: str | Call, name: str) -> list[dict]:
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    if isinstance(step, Call):
        function = {"name": step.name, "arguments": json.dumps(step.arguments)}
        delta, reason = (
            {"tool_calls": [{"index": 0, "id": name, "type": "function", "function": function}]},
            "tool_calls",
        )
    else:
        delta, reason = {"content": step}, "stop"
    return [
        {"id": name, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {"id": name, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
    ]


ROUTES = {"/messages": anthropic, "/responses": responses, "GenerateContent": gemini, "/completions": chat}


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script: list[Step] = []  # once it runs out, the answer is "Done."
        self.requests: list[str] = []
        self.aside: Aside = lambda _: "Done."
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if "/messages" in self.path and not json.loads(request).get("stream"):
            self.answer_whole(self.server.aside(request))
            return
        self.server.requests.append(request)
        step = self.server.script.pop(0) if self.server.script else "Done."
        step = step(request) if callable(step) else step
        if isinstance(step, threading.Event):
            step.wait()
            return
        if isinstance(step, Failure):
            self.send(step.status, "application/json", json.dumps({"type": "error", "error": step.error}), step.headers)
            return
        protocol = next(protocol for route, protocol in ROUTES.items() if route in self.path)
        body = "".join(
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in protocol(step, uuid.uuid4().hex)
        )
        self.send(200, "text/event-stream", body + "data: [DONE]\n\n" * (protocol is chat))

    def answer_whole(self, answer: str | int) -> None:
        if isinstance(answer, int):
            self.send(answer, "application/json", json.dumps({"type": "error", "error": {"message": "scripted"}}))
            return
        message = {"id": "msg_aside", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
        message |= {"content": [{"type": "text", "text": answer}], "usage": {"input_tokens": 900, "output_tokens": 50}}
        self.send(200, "application/json", json.dumps(message))

    def send(self, status: int, kind: str, body: str, headers: dict[str, str] | None = None) -> None:
        with suppress(ConnectionError):  # the client may have left without its answer
            self.send_response(status)
            for header in ("Content-Type", kind), ("Content-Length", len(body.encode())), ("x-should-retry", "false"):
                self.send_header(*header)
            for header in (headers or {}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass
