"""For a model that we cannot call, because it sits in an agent: it fetches each prompt, and hands back its answer.

The pass is the same as for any other model. It is run again with the answers so far, and stops at the first prompt
that has none.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from carryforward.distill.model.model_pass import Run
from carryforward.distill.model.queue import Due
from carryforward.distill.providers.command import with_schema
from carryforward.distill.providers.daily import Capped
from carryforward.distill.providers.metering import Metered
from carryforward.distill.providers.model import Reply, Schema, Terms
from carryforward.distill.providers.settings import settings_of
from carryforward.errors import CarryError
from carryforward.project.workspace import Workspace
from carryforward.store.files import file_lock, write_whole
from carryforward.text import fingerprint

_FILE = "relay.json"  # in the cache, so forgetting removes it
_LEASE = 900  # seconds for which nobody else is given a prompt that was fetched


class Task(Struct, frozen=True):
    """With an empty prompt, there is nothing to do for now."""

    id: str = ""
    prompt: str = ""
    waiting: int = 0  # unread sessions
    failure: str = ""


class _State(Struct):
    task: Task = Task()
    since: float = 0.0
    sessions: list[str] = []  # that were due when the first prompt was fetched
    answers: dict[str, str] = {}  # by their prompts' ids


def fetch(space: Workspace, due: Due | None = None) -> Task:
    """With `due`, nobody has asked for it: see `Queue.plan`. Then one agent at a time is given work."""
    with file_lock(space.home, f"{space.project.id}.model"):
        state = _load(space)
        if due and state.task.prompt and time.time() - state.since < _LEASE:
            return Task(waiting=state.task.waiting)
        return _advance(space, _State(), due)


def hand_back(space: Workspace, name: str, answer: str, tokens: tuple[int, int] = (0, 0)) -> Task:
    """Gives the next task, which may be to repair this answer. `tokens` are those read and written, if known."""
    with file_lock(space.home, f"{space.project.id}.model"):
        state = _load(space)
        if not state.task.prompt or name != state.task.id:
            raise CarryError(f"No prompt with the id {name[:40]} is waiting for an answer. Fetch the next one.")
        spent = Capped(space.home, settings_of(space.home).daily_tokens, _Given(Reply(answer, *tokens)))
        Metered(space, spent).ask(state.task.prompt)
        state.answers[name] = answer
        return _advance(space, state, None)


def give_up(space: Workspace) -> None:
    """The model gave no answer, so the prompt is free for the next agent."""
    (space.cache / _FILE).unlink(missing_ok=True)


def _advance(space: Workspace, state: _State, due: Due | None) -> Task:
    model = _Answered(state.answers)
    run = Run(space, settings_of(space.home), model, due)
    sessions = state.sessions or [digest.name for digest in run.queue.unread() if not due or due(digest)]
    run.queue.only = set(sessions)
    try:
        report = run.run(lambda _: True)
    except _UnansweredError as asked:
        task = Task(asked.name, asked.prompt, len(run.queue.unread()))
        write_whole(space.cache / _FILE, msgspec.json.encode(_State(task, time.time(), sessions, model.used)).decode())
        return task
    give_up(space)
    return Task(waiting=report.waiting, failure=report.failure)


def _load(space: Workspace) -> _State:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((space.cache / _FILE).read_bytes(), type=_State)
    return _State()


class _UnansweredError(Exception):
    def __init__(self, name: str, prompt: str) -> None:
        self.name, self.prompt = name, prompt


@dataclass
class _Answered:
    answers: dict[str, str]
    used: dict[str, str] = field(default_factory=dict)

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        whole = with_schema(prompt, schema)
        # With its place in the run, since the same repair may be asked for twice.
        name = fingerprint(whole)
        while name in self.used:
            name = fingerprint(name)
        if name not in self.answers:
            raise _UnansweredError(name, whole)
        self.used[name] = self.answers[name]
        return Reply(self.answers[name], 0, 0)


@dataclass
class _Given:
    """An answer that was paid for already, so that it is counted as any other is."""

    reply: Reply

    def terms(self) -> Terms:
        return Terms("the agent's own", "the agent's own")

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        return self.reply
