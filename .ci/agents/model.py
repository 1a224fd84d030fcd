"""A scripted model on loopback that speaks each client's wire protocol, and keeps the requests."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    name: str
    arguments: dict


Step = str | Call | threading.Event  # say this, call this, or hang until the event is set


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
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    done = {"id": name, "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": done},
    ]


def gemini(step: str | Call, _: str) -> list[dict]:
    candidate = {"content": {"role": "model", "parts": [{"text": step}]}, "finishReason": "STOP"}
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
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        step = self.server.script.pop(0) if self.server.script else "Done."
        if isinstance(step, threading.Event):
            step.wait()
            return
        protocol = next(protocol for route, protocol in ROUTES.items() if route in self.path)
        body = "".join(
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in protocol(step, uuid.uuid4().hex)
        )
        data = (body + "data: [DONE]\n\n" * (protocol is chat)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass
