import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from carryforward.distill import providers
from carryforward.distill.providers.model import ModelError, Reply
from carryforward.errors import CarryError

SCHEMA = {"type": "object", "properties": {"colour": {"type": "string", "default": ""}}}
# Leaves a child of its own, which holds the pipe `alive` open for as long as it lives.
LINGERING = "sh -c 'sleep 60 > alive & wait'"


@pytest.fixture
def model(home):
    def configure(**settings):
        home.mkdir(exist_ok=True)
        rows = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
        (home / "config.toml").write_text("\n".join(["[model]", *rows]), encoding="utf-8")
        return providers.configured(home)

    return configure


def test_there_is_no_model_by_default(home):
    assert providers.configured(home) is None


def test_an_unknown_provider_is_a_clear_error(model):
    with pytest.raises(CarryError, match="provider"):
        model(provider="oracle")


def test_a_command_gets_the_prompt_and_the_schema_and_no_shell_reads_either(model):
    reply = model(command="cat").ask("色 $(touch made)", SCHEMA)
    assert reply.text.startswith("色 $(touch made)") and '"colour"' in reply.text
    assert reply.input_tokens > 0 and not Path("made").exists()


def test_a_quote_at_the_end_of_an_argument_is_kept(model):
    assert model(command="""echo 'Answer "briefly"'""").ask("hello").text == 'Answer "briefly"'


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"command": "no-such-model"}, "was not found"),
        ({"command": "cat 'open"}, "is not one"),
        ({"provider": "command"}, "Set `command`"),
        ({"command": "sh -c 'echo out of credit >&2; exit 3'"}, "status 3: the account has no credit"),
        ({"command": "sh -c 'echo the fan broke >&2; exit 4'"}, "status 4: the fan broke"),
        ({"provider": "claude", "command": "echo"}, "something other than a result"),
        ({"provider": "codex", "command": "true"}, "without an answer"),
        ({"provider": "openai"}, "Set `name`"),
    ],
)
def test_each_failure_says_what_is_wrong(model, settings, message):
    with pytest.raises(ModelError, match=message):
        model(**settings).ask("hello")


def ends(pipe):
    """Whether the last writer goes away."""
    os.set_blocking(pipe, False)
    for _ in range(500):
        try:
            return os.read(pipe, 1) == b""
        except BlockingIOError:
            time.sleep(0.02)
    return False


def test_a_time_out_ends_the_commands_children_too(model):
    os.mkfifo("alive")
    pipe = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    with pytest.raises(ModelError, match=r"no answer in 0\.3 seconds"):
        model(command=LINGERING, timeout=0.3).ask("hello")
    assert ends(pipe)
    os.close(pipe)


def test_the_call_stops_when_we_are_stopped(model, home):
    os.mkfifo("alive")
    model(command=LINGERING)
    code = (
        f"import pathlib, carryforward.distill.providers as m; m.configured(pathlib.Path({str(home)!r})).ask('hello')"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as ours, Path("alive").open("rb") as pipe:
        ours.send_signal(signal.SIGTERM)
        assert ends(pipe.fileno())


def test_a_missing_extra_names_its_install_command(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai.direct", None)
    with pytest.raises(ModelError, match=r"needs the `api` extra.*pip install"):
        model(provider="openai", name="small", url="http://127.0.0.1:9").ask("hello")


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            served.requests.append((str(self.headers), self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send(served.status, served.body)

        def do_GET(self):
            self.send(200 if served.loaded and self.path == "/api/ps" else 404, {"models": served.loaded})

        def send(self, status, answer):
            body = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.status, served.url = [], 200, f"http://127.0.0.1:{served.server_port}"
        served.loaded = []
        threading.Thread(target=served.serve_forever, args=[0.02], daemon=True).start()
        yield served
        served.shutdown()


RED = '{"colour": "red"}'
BODIES = {
    "openai": {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "small",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": RED}}],
        "usage": {"prompt_tokens": 11, "completion_tokens": 5, "total_tokens": 16},
    },
    "anthropic": {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "small",
        "stop_reason": "end_turn",
        "content": [{"type": "text", "text": RED}],
        "usage": {"input_tokens": 11, "output_tokens": 5},
    },
}


@pytest.mark.parametrize("provider", BODIES)
def test_a_server_is_sent_the_schema_and_never_the_vendors_key(model, server, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "for-the-vendor")
    server.body = BODIES[provider]
    remote = model(provider=provider, name="small", url=server.url)
    assert remote.ask("Which one?", SCHEMA) == Reply(RED, 11, 5)
    [(headers, body)] = server.requests
    assert "Which one?" in body and "colour" in body and "for-the-vendor" not in headers
    server.status, server.body = 400, {"error": {"message": "context too long"}}
    with pytest.raises(ModelError, match="context too long"):
        remote.ask("Which one?")


def test_a_server_can_be_asked_from_a_program_that_runs_an_event_loop(model, server):
    async def program():
        return model(provider="openai", name="small", url=server.url).ask("Which one?")

    server.body = BODIES["openai"]
    assert asyncio.run(program()).text == RED


@pytest.mark.parametrize(
    ("read", "loaded", "cut"),
    [
        (
            4096,
            [{"name": "other:latest", "context_length": 32768}, {"name": "small:latest", "context_length": 4096}],
            True,
        ),
        (2048, [], True),
        (4096, [{"name": "small:latest", "context_length": 8192}], False),
        (4096, [], False),
        (0, [], False),
    ],
)
def test_a_prompt_that_the_server_cut_is_an_error(model, server, read, loaded, cut):
    server.loaded = loaded
    server.body = BODIES["openai"] | {
        "usage": {"prompt_tokens": read, "completion_tokens": 5, "total_tokens": read + 5}
    }
    remote = model(provider="openai", name="small", url=f"{server.url}/v1")
    if cut:
        with pytest.raises(ModelError, match=f"cut the prompt to {read:,} tokens.*OLLAMA_CONTEXT_LENGTH"):
            remote.ask("tide " * 4000)
    else:
        assert remote.ask("tide " * 4000).text == RED


@pytest.mark.parametrize("provider", BODIES)
def test_a_servers_refusal_is_told_without_its_json(model, server, provider):
    server.status, server.body = 401, {"error": {"type": "authentication_error", "message": "Who are you?"}}
    with pytest.raises(ModelError, match=r"key or login is missing or not valid\. It says: Who are you\?$"):
        model(provider=provider, name="small", url=server.url).ask("Which one?")
