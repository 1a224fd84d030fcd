import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    """Anthropic's Messages API: it makes the scripted tool calls in turn, then stops."""

    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        block, reason = {"type": "text", "text": "Done."}, "end_turn"
        if self.server.calls:
            name, arguments = self.server.calls.pop(0)
            block = {"type": "tool_use", "id": f"call{len(self.server.requests)}", "name": name, "input": arguments}
            reason = "tool_use"
        message = {"id": f"m{len(self.server.requests)}", "type": "message", "role": "assistant", "model": "m"}
        message |= {"content": [block], "stop_reason": reason, "usage": {"input_tokens": 1, "output_tokens": 1}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(message).encode())

    def log_message(self, *_):
        pass


class Model(HTTPServer):
    def results(self):
        """Of each tool call: whether it failed, and its text."""
        contents = (message["content"] for request in self.requests for message in request["messages"])
        blocks = (block for content in contents if isinstance(content, list) for block in content)
        found = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}.values()
        return [(bool(block.get("is_error")), str(block["content"])) for block in found]


@pytest.fixture
def model(monkeypatch):
    with Model(("127.0.0.1", 0), Handler) as server:
        server.calls, server.requests = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        yield server
        server.shutdown()


@pytest.fixture
def example(request):
    """Runs the manual's example for an adapter, and gives its `answer`."""

    def run(adapter):
        page = (request.config.rootpath / "docs/api.md").read_text(encoding="utf-8")
        [code] = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if f"adapters.{adapter}" in code]
        exec(code, names := {})
        return names["answer"]

    return run
