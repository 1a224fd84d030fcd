"""A real client on a laptop that is connected to a team's server."""

import json
import re
import time
import urllib.request

from machine import LONGEST_RUN, Machine, install, recalled
from model import Call

ADAS = "Never store money as a float, always use integer cents."
ADAS_OWN = "Never deploy on Thursday mornings, because of dialysis."
BOBS = "From now on, always install packages with pnpm, because the lockfile is shared."


def claude_works_in_a_team(machine: Machine) -> None:
    """Ada's shared rule reaches Bob's model by the hooks and over MCP. His session reaches the server, as his own."""
    at_the_server = {"CARRY_HOME": str(machine.home / "server")}
    ada, bob = (
        machine.run("carry", "tokens", "create", name, "--project", "shop", **at_the_server).strip()
        for name in ("ada", "bob")
    )
    with machine.start("carry", "serve", "--port", "0", **at_the_server) as server:
        try:
            _play(machine, f"http://127.0.0.1:{json.loads(server.stderr.readline())['port']}", ada, bob)
        finally:
            server.kill()


def _play(machine: Machine, url: str, ada: str, bob: str) -> None:
    def ask(token: str, route: str, body: dict | None = None) -> str:
        data, headers = body and json.dumps(body).encode(), {"Authorization": f"Bearer {token}"}
        with urllib.request.urlopen(urllib.request.Request(f"{url}/v1/projects/shop/{route}", data, headers)) as answer:
            return answer.read().decode()

    ask(ada, "remember", {"text": ADAS, "scope": "project"})
    ask(ada, "remember", {"text": ADAS_OWN})
    install(machine, "claude")
    machine.run("carry", "connect", url, "--yes", CARRY_TOKEN=bob)
    mcp = ("--transport", "http", "team", f"{url}/v1/projects/shop/mcp", "--header", f"Authorization: Bearer {bob}")
    machine.run(machine.commands["claude"][0], "mcp", "add", *mcp)

    search = Call("mcp__team__search", {"query": "money float deploy Thursday"})
    first, second = machine.session("claude", BOBS, search, options=("--allowedTools", search.name))[:2]
    assert re.search(rf"{ADAS} \(ada, ", recalled(first)), recalled(first)
    blocks = (block for message in json.loads(second)["messages"] for block in message["content"])
    (result,) = (block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result")
    assert ADAS in str(result) and "dialysis" not in second, result

    deadline = time.monotonic() + LONGEST_RUN
    while "with pnpm" not in ask(bob, "entries"):  # by the hooks alone
        assert time.monotonic() < deadline, machine.run("carry", "doctor")
        time.sleep(0.3)
    assert "pnpm" not in ask(ada, "entries") + ask(ada, "search", {"query": "install packages lockfile"})
    (entry,) = (one for one in machine.entries() if "pnpm" in one["text"])
    machine.run("carry", "edit", entry["id"], "--scope", "project")
    assert f"{BOBS} (bob, " in ask(ada, "brief")
