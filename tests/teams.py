"""A team's server on loopback, in this process, with a home and a store of its own."""

import json
import os
import socket
import threading
import traceback
from contextlib import ExitStack, closing, contextmanager

import httpx2
import pytest
import uvicorn

from carryforward.hook import events
from carryforward.hook.jobs import Queue
from carryforward.server import admitting, laptops, logs, worker
from carryforward.server.app import create
from carryforward.store.access import Role
from carryforward.store.database import Database
from carryforward.team.messages import PROTOCOL, PROTOCOL_HEADER

PAGES = ("", "map", "keys", "tree/knowledge", "sessions", "log", "review", "search?q=benchmark")


class Server:
    def __init__(self, home, url, stack):
        home.mkdir(exist_ok=True)
        self.home, self.store_url, self._stack = home, url, stack
        self.database = stack.enter_context(closing(Database(home, url)))
        self.http = stack.enter_context(httpx2.Client(timeout=60, verify=False))
        self.port, self._running = 0, None
        stack.callback(self.stop)

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        server = uvicorn.Server(uvicorn.Config(create(self.home, self.database), log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        self._running = server, thread
        return self

    def stop(self):
        if self._running:
            (server, thread), self._running = self._running, None
            self.http.get(f"{self.url}/healthz", headers={"Connection": "close"})  # it may not have started yet
            server.should_exit = True
            thread.join()

    def replica(self):
        return Server(self.home.with_name("replica"), self.store_url, self._stack).start()

    def token(self, person, role="write", *, agent=False, project="shop"):
        return admitting.create(self.database, person, [project], Role(role), agent=agent)[1]

    def member(self, person, role="write", *, agent=False):
        return Member(self, self.token(person, role, agent=agent))

    def work(self):
        while worker.work_once(self.home, self.database):
            pass


class Member:
    def __init__(self, server, token):
        self.server, self.token = server, token

    def ask(self, route, body=None, headers=None):
        url, headers = f"{self.server.url}/v1/projects/shop/{route}", {PROTOCOL_HEADER: PROTOCOL, **(headers or {})}
        headers["Authorization"] = f"Bearer {self.token}"
        return self.server.http.request("GET" if body is None else "POST", url, json=body, headers=headers)

    def __call__(self, route, body=None, headers=None):
        answer = self.ask(route, body, headers)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def ingest(self, path, **more):
        taken = self("ingest", {"name": path.name, "text": path.read_text(encoding="utf-8"), **more})
        self.server.work()
        return taken

    def entry(self, word):
        (found,) = (entry for entry in self("entries") if word in entry["text"])
        return found

    def finds(self, *words):
        """Those of the words that are anywhere in what this token can read."""
        asked = " ".join(words).upper()  # the server keeps a note's task, which must not pass for the words
        answers = [self(route) for route in ("brief", "entries", "log", "review")] + [self("pull", {})]
        answers += [self("search", {"query": asked}), self("cue", {"prompt": asked})["text"]]
        answers += [self("note", {"task": asked})["text"].replace(asked, "")]
        for folder in self("tree", {"path": "sessions"})["paths"]:
            answers += [self("tree", {"path": folder + name}) for name in ("transcript.md", "highlights.md")]
        headers = {"Authorization": f"Bearer {self.token}"}
        for path in (*PAGES, *(f"entries/{entry['id']}" for entry in answers[4]["entries"] or ())):
            page = self.server.http.get(f"{self.server.url}/projects/shop/{path}", headers=headers)
            answers.append(page.raise_for_status().text)
        return {word for word in words if word.lower() in str(answers).lower()}

    def share(self, *words):
        for word in words:
            self("scope", {"id": self.entry(word)["id"], "scope": "project"})


@contextmanager
def running(home, url):
    with ExitStack() as stack:
        yield Server(home, url, stack).start()


@pytest.fixture
def server(tmp_path, engine, monkeypatch):
    """On the test's engine. The command line, which stands for a laptop, stays on SQLite."""
    url = os.environ.get("CARRY_DATABASE_URL", "")
    monkeypatch.delenv("CARRY_DATABASE_URL", raising=False)
    failure = logs.failure
    monkeypatch.setattr(logs, "failure", lambda error: (traceback.print_exception(error), failure(error))[1])
    with running(tmp_path / "server", url) as started:
        yield started


@pytest.fixture
def laptop(server, carry, tmp_path, monkeypatch):
    """`laptop("ada")` gives her command line, connected. The server's worker runs whenever somebody pulls."""
    news = laptops.receiving.news
    monkeypatch.setattr(laptops.receiving, "news", lambda *given: (server.work(), news(*given))[1])

    def of(person, role="write", *flags, connected=True):
        def run(*arguments):
            monkeypatch.setenv("CARRY_HOME", str(run.home))
            return carry(*arguments)

        def entry(word):
            (found,) = (entry for entry in run("list", "--json").json if word in entry["text"])
            return found

        def move(word, scope):
            moved = run("edit", entry(word)["id"], "--scope", scope)
            assert (moved.status, "server refused" in moved.err) == (0, False), moved.err
            return moved

        def connect(*flags, role=role):
            monkeypatch.setenv("CARRY_TOKEN", server.token(person, role))
            return run("connect", server.url, *flags)

        run.home, run.entry, run.move = tmp_path / person, entry, move
        run.share = lambda *words: [move(word, "project") for word in words]
        run.connect = connect
        assert not connected or connect("--yes", *flags).status == 0
        return run

    return of


def opening(run, monkeypatch):
    """What the hook answers as a session starts on that laptop."""
    monkeypatch.setattr(Queue, "_detach", lambda *_: None)
    return json.dumps(events.respond("claude", {"hook_event_name": "SessionStart", "session_id": "s"}, str(run.home)))


def holding(home, word):
    """The files under a home that have the word in them."""
    return [path for path in home.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]
