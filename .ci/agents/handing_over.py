"""The scenes in which a session is told where the last work stopped."""

import glob
import json
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from machine import LONGEST_RUN, Machine, install, recalled
from model import Call, Failure, Step
from terminal import terminal

BRANCH, TASK, ERRAND = "cart-totals", "Make the cart total round to whole cents.", "What time is it?"
CODE = "def total(prices):\n    return sum(prices)\n"
CHECK, ERROR = "sh test_cart.sh", "FAILED: the total is not rounded"
TEST = f"grep -q round cart.py || {{ echo '{ERROR}'; exit 1; }}\n"
LAST, OWN = "Where the last work stopped", "Where this session's work stood"
CUT_OFF, AT_WORK = "Left: unfinished", "still at work"
MAY_WRITE = {"claude": ("--permission-mode", "acceptEdits"), "gemini": ("--yolo",)}
TOO_LONG = Failure(400, {"type": "invalid_request_error", "message": "prompt is too long: 200001 tokens > 200000"})


class Hold:
    """A step in which the model takes its time."""

    def __init__(self, answer: str | Failure = "Done.") -> None:
        self.answer, self.reached, self.released = answer, threading.Event(), threading.Event()

    def __call__(self, _: str) -> str | Failure:
        self.reached.set()
        self.released.wait()
        return self.answer


def prepare(machine: Machine, *clients: str) -> None:
    (machine.repository / "test_cart.sh").write_text(TEST, encoding="utf-8")
    machine.run("git", "switch", "-qc", BRANCH)
    machine.run("git", "add", ".")
    machine.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "Test the cart")
    install(machine, *clients)


def work(client: str, machine: Machine) -> list[Call]:
    """It writes a file, and runs a test that fails."""
    path = str(machine.repository / "cart.py")
    added = "".join(f"+{line}\n" for line in CODE.splitlines())
    patch = f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: cart.py\n{added}*** End Patch\nEND"
    write, shell, argument = {
        "claude": (Call("Write", {"file_path": path, "content": CODE}), "Bash", "command"),
        "codex": (
            Call("exec_command", {"cmd": patch}),
            "exec_command",
            "cmd",
        ),
        "gemini": (Call("write_file", {"file_path": path, "content": CODE}), "run_shell_command", "command"),
        "opencode": (Call("write", {"filePath": path, "content": CODE}), "bash", "command"),
        "opencode2": (Call("write", {"path": path, "content": CODE}), "shell", "command"),
        "copilot": (Call("create", {"path": path, "file_text": CODE}), "bash", "command"),
    }[client]
    return [write, Call(shell, {argument: CHECK})]


@contextmanager
def held(client: str, machine: Machine, *script: Step, hold: Hold) -> Iterator[subprocess.Popen]:
    """A session on the task that has gone through the script, and waits for the model until the block ends."""
    machine.model.script, machine.model.requests = [*script, hold], []
    with machine.start(*machine.commands[client], *MAY_WRITE.get(client, ())) as agent:
        try:
            agent.stdin.write(TASK)
            agent.stdin.close()
            until(lambda: hold.reached.is_set() or agent.poll() is not None)
            assert hold.reached.is_set(), agent.stdout.read() + agent.stderr.read()
            until(lambda: is_logged(machine, ERROR))
            yield agent
            hold.released.set()
            agent.wait(LONGEST_RUN)  # some are launchers, whose child would outlive a kill
        finally:
            agent.kill()
            hold.released.set()


def until(happened: Callable[[], object]) -> None:
    deadline = time.monotonic() + LONGEST_RUN / 3
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_logged(machine: Machine, words: str) -> bool:
    """A client may send its request before it has written its log."""
    patterns = ".claude/projects/*/*.jsonl", ".codex/sessions/**/*.jsonl", ".gemini/tmp/*/chats/*", "**/opencode.db*"
    patterns += (".copilot/session-state/*/events.jsonl",)
    # `Path.glob` raises when a running client removes a folder, such as its lock, during the walk.
    find = partial(glob.glob, root_dir=machine.home, recursive=True, include_hidden=True)
    return any(words.encode() in (machine.home / log).read_bytes() for pattern in patterns for log in find(pattern))


def told(request: str) -> str:
    return json.loads(f'"{recalled(request)}"')


def opening(client: str, machine: Machine) -> str:
    """What a new session has in its first request."""
    return told(machine.session(client, ERRAND)[0])


def assert_tells_the_work(text: str, *more: str, never: tuple[str, ...] = ()) -> None:
    for words in (f"Asked: “{TASK}”", "Changed `cart.py`", f"`{CHECK}` was failing: “{ERROR}”", *more):
        assert text.count(words) == 1, f"not once: {words}\n{text}"
    for words in never:
        assert words not in text, f"untrue: {words}\n{text}"


def handover_after_claude_is_killed(machine: Machine) -> None:
    """No hook tells of the end, and nothing has been taken in when Codex opens."""
    prepare(machine, "claude", "codex")
    with held("claude", machine, *work("claude", machine), hold=Hold()) as agent:
        agent.kill()
        agent.wait()
    assert_tells_the_work(opening("codex", machine), LAST, f"Claude Code, branch {BRANCH}", CUT_OFF, never=(AT_WORK,))


def handover_while_at_work(client: str, machine: Machine) -> None:
    """Each client starts its hooks in its own way, and the hook has to find the agent's process behind that."""
    prepare(machine, client, "claude")
    with held(client, machine, *work(client, machine), hold=Hold()):
        assert_tells_the_work(opening("claude", machine), LAST, AT_WORK)


def handover_while_claude_works_and_once_its_quota_is_gone(machine: Machine) -> None:
    """In a terminal, where it stays open: the turn is then over, though its process lives and no Stop hook has run."""
    machine.subscribe_to_claude()
    prepare(machine, "claude", "codex")
    limit = {"status": "rejected", "representative-claim": "five_hour", "reset": str(int(time.time()) + 3600)}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
    quota = Hold(Failure(429, {"type": "rate_limit_error", "message": "Reached"}, headers))
    calls = work("claude", machine)

    def step(request: str) -> str | Call | Failure:
        if not json.loads(request).get("tools"):  # for the session's title, at any point
            return "Cart"
        return calls.pop(0) if calls else quota(request)

    machine.model.script = [step] * 4
    with terminal(machine, machine.commands["claude"][0], "--allowedTools", "Bash", *MAY_WRITE["claude"]) as session:
        session.shows("❯")
        session.type(TASK)
        session.until(lambda: quota.reached.is_set() and is_logged(machine, ERROR))
        assert_tells_the_work(opening("codex", machine), LAST, AT_WORK)
        quota.released.set()
        session.until(lambda: is_logged(machine, "hit your 5-hour limit"))
        machine.run("carry", "ingest")  # or a slow worker would leave a hand-over from before the error
        text = opening("codex", machine)
        assert session.process.poll() is None
    assert_tells_the_work(text, LAST, CUT_OFF, never=(AT_WORK, "limit", "reported", "ended with"))


def handover_after_claude_compacts(machine: Machine) -> None:
    """In the middle of a turn, with a summary that says nothing. Codex's work meanwhile is later, but not its own."""
    prepare(machine, "claude", "codex")
    summary, other_task = Hold("<summary>Nothing of note.</summary>"), "Rename the shipping labels."
    with held("claude", machine, *work("claude", machine), TOO_LONG, hold=summary):
        machine.session("codex", other_task, *[Call("exec_command", {"cmd": "true"})] * 3)
        machine.settle()
        assert other_task in machine.run("carry", "brief")
        machine.model.requests = []
    (request,) = machine.model.requests
    assert "Nothing of note." in request
    assert_tells_the_work(told(request), OWN, never=(LAST, other_task, AT_WORK))
