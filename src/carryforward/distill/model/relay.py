"""For a model that we cannot call, because it sits in an agent: it fetches each prompt, and hands back its answer.

A batch is read as for any other model. That is done again with the answers so far, and stops at the first prompt that
has none. So an answer passes the same checks, and counts only for the very prompt that it was given for.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import msgspec
from filelock import Timeout
from msgspec import Struct

from carryforward.distill.model import model_pass
from carryforward.distill.model.queue import Due
from carryforward.distill.providers import daily, metering
from carryforward.distill.providers.command import with_schema
from carryforward.distill.providers.model import ModelError, Reply, Schema, UnpaidError
from carryforward.distill.providers.settings import ModelSettings, settings_of
from carryforward.errors import CarryError
from carryforward.privacy.redaction.redact import redact
from carryforward.project import withheld
from carryforward.project.workspace import Workspace
from carryforward.store.files import file_lock, write_whole
from carryforward.store.usage import ModelUsed
from carryforward.text import fingerprint, tokens

LEASE = 600  # seconds for which a prompt is left to the agent that fetched it
_FILE = "relay.json"  # in the cache, so forgetting removes it
_LOCK_WAIT = 5  # seconds
_LONGEST_ANSWER = 400_000  # characters


class TakenError(CarryError):
    """The work has gone to another reader, or is gone."""


class Task(Struct, frozen=True):
    """With an empty prompt, the run is over."""

    id: str = ""
    prompt: str = ""
    read: int = 0  # sessions, in this run
    waiting: int = 0
    failure: str = ""
    capped: bool = False  # the failure is only that a cap was reached


class _State(Struct):
    settings: ModelSettings
    cap: int  # as the run began: what is left of the day would change the batches, and so the prompts
    sessions: list[str]  # still to be read in this run
    unread: int  # as the run began
    answers: dict[str, str] = {}  # for the present batch, by their prompts' ids
    task: Task = Task()
    booking: daily.Booking | None = None
    since: float = 0.0


def fetch(space: Workspace, settings: ModelSettings, due: Due | None = None, *, asked: bool = False) -> Task:
    """Begins a run. Unless the person has `asked`, it leaves one alone that is under way, and small sessions wait."""
    with _alone(space):
        if not asked and (state := _load(space)) and time.time() - state.since < LEASE:
            raise TakenError("Another agent is reading this project's sessions.")
        # The first run is the one that `carry init` has promised, so it takes even a little.
        may_wait = not asked and space.journal(ModelUsed).of(ModelUsed)
        run = model_pass.Run(space, settings, _Answered({}), due if may_wait else None)
        run.queue.only = {digest.name for digest in run.queue.unread() if not due or due(digest)}
        groups, estimate = run.plan()
        if estimate.sessions < estimate.waiting and not groups:
            return Task(waiting=len(run.queue.unread()), failure=str(run.capped()), capped=True)
        names = [stretch.digest.name for group in groups for stretch in group]
        return _advance(space, _State(settings, run.cap, names, len(run.queue.unread())), run)


def pending(space: Workspace) -> Task:
    """The task that was last given out."""
    if not (state := _load(space)):
        raise TakenError("No prompt is waiting for an answer. Fetch the next one.")
    return msgspec.structs.replace(state.task, prompt=withheld.masked(space, state.task.prompt))


def hand_back(space: Workspace, name: str, reply: Reply) -> Task:
    """Gives the next task, which may be to repair this answer."""
    if len(reply.text) > _LONGEST_ANSWER:
        raise CarryError(f"The answer is too long: it may have {_LONGEST_ANSWER:,} characters.")
    with _alone(space):
        state = _awaiting(space, name)
        used = metering.record(space, state.task.prompt, reply)
        if state.booking:
            daily.settle(space.home, state.booking, used)
        state.answers[name] = redact(reply.text)  # an agent knows more than the prompt
        return _advance(space, state, model_pass.Run(space, state.settings, _Answered({})))


def give_up(space: Workspace, name: str, error: ModelError) -> None:
    """The model gave no answer, so the sessions are free for the next run."""
    with _alone(space):
        if (booking := _awaiting(space, name).booking) and isinstance(error, UnpaidError):
            daily.settle(space.home, booking, 0)
        (space.cache / _FILE).unlink(missing_ok=True)


def _advance(space: Workspace, state: _State, run: model_pass.Run) -> Task:
    (space.cache / _FILE).unlink(missing_ok=True)
    model, failure = _Answered(state.answers), ""
    run.model, run.cap = model, state.cap
    try:
        _replay(run, state)
    except _UnansweredError as asked:
        task = Task(asked.name, asked.prompt)
    except ModelError as error:
        task, failure = Task(), str(error)
    else:
        task = Task()
    if model.used:
        space.refresh()
    if task.prompt:
        try:
            state.booking = daily.book(space.home, settings_of(space.home).daily_tokens, tokens(task.prompt))
        except UnpaidError as error:
            failure = str(error)
        else:
            state.task, state.since = task, time.time()
            write_whole(space.cache / _FILE, msgspec.json.encode(state).decode())
            return task
    if model.used and (not failure or run.is_cap(failure)):
        model_pass.clear_notice(space.home)
    waiting = len(run.queue.unread())
    return Task(read=max(0, state.unread - waiting), waiting=waiting, failure=failure, capped=run.is_cap(failure))


def _replay(run: model_pass.Run, state: _State) -> None:
    """Each batch is planned afresh, as it will be when its answer comes. One that was passed over is not sent again."""
    while state.sessions:
        run.queue.only = set(state.sessions)
        groups = run.queue.plan(state.settings.batch_tokens, state.cap)[0]
        if groups:
            run.read(groups[0])
        state.sessions, state.answers = [stretch.digest.name for group in groups[1:] for stretch in group], {}
    run.rank()


@contextmanager
def _alone(space: Workspace) -> Iterator[None]:
    try:
        with file_lock(space.home, f"{space.project.id}.model", timeout=_LOCK_WAIT):
            yield
    except Timeout:
        raise TakenError(model_pass.BUSY) from None


def _awaiting(space: Workspace, name: str) -> _State:
    if (state := _load(space)) and state.task.id == name:
        return state
    raise TakenError(f"No prompt with the id {name[:40]!r} is waiting for an answer. Fetch the next one.")


def _load(space: Workspace) -> _State | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((space.cache / _FILE).read_bytes(), type=_State)
    return None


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
