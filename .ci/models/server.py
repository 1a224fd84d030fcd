"""server.py LLAMA_SERVER MODEL: asks a real server through the `openai` provider."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import closing
from pathlib import Path

from carryforward import Memory
from carryforward.distill import providers
from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.distill.providers.model import ModelError
from carryforward.opening import open_project

RULE = "Always run the linter before you commit, because CI is slow."
COLOUR = {"type": "object", "properties": {"colour": {"enum": ["mauve", "teal"]}}, "required": ["colour"]}


def wait_for(url: str, server: subprocess.Popen) -> None:
    while server.poll() is None:
        try:
            return urllib.request.urlopen(f"{url}/health", timeout=5).close()
        except OSError:
            time.sleep(0.5)
    sys.exit("llama-server did not start")


def check(home: Path) -> None:
    model = providers.configured(home)
    # The prompt names neither colour, so only a schema that reached the server can produce one.
    reply = model.ask("Name a colour.", COLOUR | {"additionalProperties": False})
    print(reply)
    assert json.loads(reply.text)["colour"] in ("mauve", "teal") and reply.input_tokens and reply.output_tokens
    try:
        model.ask("far too long " * 5000)
        sys.exit("a prompt beyond the context was answered")
    except ModelError as error:
        print(error)
        assert "context" in str(error)
    chat = home / "chat.jsonl"
    chat.write_text(json.dumps({"role": "user", "content": RULE}) + "\n", encoding="utf-8")
    with Memory("shop", home) as memory, closing(open_project("shop", home)) as space:
        memory.ingest(chat)
        before = memory.entries()
        report = review_if_enabled(space, force=True)
        print(report)
        # It answered, or was still rambling at the time-out. A schema that it cannot use is refused at once.
        assert report.output_tokens or "No answer in" in report.failure
        assert report.findings or report.sessions or memory.entries() == before
        assert all(span.quote == RULE for entry in memory.entries() for span in entry.provenance)


with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]
url = f"http://127.0.0.1:{port}"
settings = {"provider": "openai", "name": "small", "url": f"{url}/v1", "batch_tokens": "4000", "cap_tokens": "2500"}
os.environ.update({f"CARRY_MODEL_{name.upper()}": value for name, value in (settings | {"timeout": "40"}).items()})
command = [sys.argv[1], "--model", sys.argv[2], "--port", str(port), "--ctx-size", "4096", "--seed", "1"]
with (
    subprocess.Popen([*command, "--threads", "1", "--log-disable"]) as server,
    tempfile.TemporaryDirectory() as scratch,
):
    try:
        wait_for(url, server)
        check(Path(scratch))
    finally:
        server.kill()
