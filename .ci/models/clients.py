"""clients.py NODE_MODULES: each client answers through its provider, fires no hook and leaves no transcript."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from carryforward import models
from carryforward.distill.review.answers import Answer, schema

PROMPT = "What did the heron decide?"
ANSWER = {"sessions": [{"id": "s1", "thesis": "It stays."}], "items": []}
USAGE = {"input_tokens": 123, "output_tokens": 45}
requests: list[dict] = []


def anthropic(request: dict) -> list[dict]:
    offered = any(tool["name"] == "StructuredOutput" for tool in request.get("tools", []))
    if calling := offered and "tool_result" not in json.dumps(request["messages"]):
        block = {"type": "tool_use", "id": "toolu_1", "name": "StructuredOutput", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(ANSWER)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": json.dumps(ANSWER)}
    message = {"id": f"msg_{len(requests)}", "role": "assistant", "model": "m", "content": [], "usage": USAGE}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calling else "end_turn"}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def openai(_: dict) -> list[dict]:
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": json.dumps(ANSWER)}]}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": USAGE | {"total_tokens": 168}}},
    ]


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        events = (openai if "responses" in self.path else anthropic)(requests[-1])
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def furnish(home: Path, url: str) -> None:
    """Both clients get a hook and an MCP server, each of which leaves a mark when it is started."""
    hook = [{"hooks": [{"type": "command", "command": f"touch {home}/hook.mark"}]}]
    hooks = json.dumps({"hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"), hook)})
    files = {
        ".claude/settings.json": hooks,
        ".claude.json": json.dumps({"mcpServers": {"mem": {"command": "touch", "args": [f"{home}/mcp.mark"]}}}),
        ".codex/hooks.json": hooks,
        ".codex/config.toml": f"""
            model = "mock-model"
            model_provider = "mock"
            features = {{ plugins = false, apps = false }}
            model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "KEY", wire_api = "responses" }}
            mcp_servers.mem = {{ command = "touch", args = ["{home}/mcp.mark"] }}
        """,
    }
    for name, text in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
    os.environ.update(HOME=str(home), KEY="dummy", ANTHROPIC_API_KEY="dummy", ANTHROPIC_BASE_URL=url)
    os.environ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"


def traces(home: Path) -> set[str]:
    kept = any(PROMPT.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    return {path.stem for path in home.glob("*.mark")} | ({"transcript"} if kept else set())


def check(provider: str, command: str, plainly: list[str], home: Path) -> None:
    os.environ.update(CARRY_MODEL_PROVIDER=provider, CARRY_MODEL_COMMAND=command, CARRY_MODEL_TIMEOUT="90")
    for form in (schema(Answer), None):
        requests.clear()
        reply = models.configured(home).ask(PROMPT, form)
        sent = json.dumps(requests[0])
        assert json.loads(reply.text) == ANSWER and reply.input_tokens % 123 == 0 < reply.input_tokens, reply
        assert PROMPT in sent and ('"thesis"' in sent) == bool(form)
        assert '"name": "Bash"' not in sent and '"name": "exec_command"' not in sent, "the model was offered a shell"
        assert not traces(home), traces(home)
    # Run in the usual way, the same client leaves all three, so their absence above means something.
    subprocess.run([*command.split(), *plainly, PROMPT], cwd=home, stdin=subprocess.DEVNULL, capture_output=True)
    assert traces(home) == {"hook", "mcp", "transcript"}, traces(home)
    print(f"{provider}: answered, with no hook, MCP server, shell or transcript")


modules = Path(sys.argv[1])
claude = next(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))
# Codex skips a hook that nobody has trusted, which would hide a provider that failed to switch hooks off.
codex = f"node {modules}/@openai/codex/bin/codex.js --dangerously-bypass-hook-trust"
with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for client in [("claude", str(claude), ["-p"]), ("codex", codex, ["exec", "--skip-git-repo-check"])]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            furnish(Path(scratch), f"http://127.0.0.1:{server.server_port}")
            check(*client, Path(scratch))
