"""A server on loopback that answers Claude Code and Codex, or fails as their services do, and keeps each request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

USAGE = {"input_tokens": 123, "output_tokens": 45}


class Request(NamedTuple):
    path: str
    headers: str
    body: str


class Failure(NamedTuple):
    status: int
    error: dict
    headers: tuple[tuple[str, str], ...] = ()


def anthropic(text: str) -> list[dict]:
    message = {"id": "msg_1", "role": "assistant", "model": "m", "content": [], "usage": USAGE}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def openai(text: str) -> list[dict]:
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": USAGE | {"total_tokens": 168}}},
    ]


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer: str | Failure = ""
        self.renewed: dict[str, str] = {}  # the tokens that a login is renewed with
        self.requests: list[Request] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def calls(self) -> list[Request]:
        return [one for one in self.requests if "/messages" in one.path or "/responses" in one.path]


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        self.server.requests.append(Request(self.path, str(self.headers), body))
        answer = self.server.answer
        if self.path == "/token":
            self.send(200, "application/json", json.dumps(self.server.renewed))
        elif isinstance(answer, Failure):
            self.send(answer.status, "application/json", json.dumps({"error": answer.error}), answer.headers)
        else:
            events = (openai if "responses" in self.path else anthropic)(answer)
            stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
            self.send(200, "text/event-stream", stream)

    def send(self, status: int, kind: str, text: str, headers: tuple[tuple[str, str], ...] = ()) -> None:
        self.send_response(status)
        for header in (("Content-Type", kind), ("Content-Length", str(len(text.encode()))), *headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        pass
