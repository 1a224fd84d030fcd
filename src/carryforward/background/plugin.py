"""Our side of the plug-in in Claude Code (agents/claude_mod.js): one message in, and the next call to make out."""

import time
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward.background import reading, worker
from carryforward.distill.model import relay
from carryforward.distill.providers import causes
from carryforward.distill.providers.claude import MODEL, ClaudePlugin, Usage
from carryforward.distill.providers.model import ModelError, UnpaidError
from carryforward.distill.providers.settings import ModelSettings, settings_of
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.hook.jobs import Queue
from carryforward.hook.place import EXCLUDED, Place
from carryforward.opening import open_project
from carryforward.project.workspace import Workspace

_WHO = "Claude Code's model"
_MOST_WRITTEN = 16_000  # tokens
# A plug-in is told the kind of an error, and never its words. A plan's quota counts as a rate limit.
_CAUSES = {
    "rate_limit": "the plan's quota is used up for now, or it hit a rate limit",
    "authentication_failed": "it is not logged in; run /login",
    "billing_error": "the account has no credit",
    "model_not_found": "that model is not on offer; set `name` under [model]",
    "overloaded": "the service is overloaded for now",
}


class _Result(Struct):
    """Of `$.model.complete`. With no `reason`, the model answered."""

    text: str = ""
    usage: Usage = msgspec.field(default_factory=Usage)
    reason: str = ""
    error: str = ""
    status: int | None = None


class _Message(Struct, rename="camel"):
    by_login: bool = False
    id: str = ""
    result: _Result | None = None


def respond(home: Path, folder: Path, given: bytes) -> dict[str, object]:
    try:
        message = msgspec.json.decode(given, type=_Message)
    except msgspec.DecodeError as error:
        raise CarryError(f"--relay is for the plug-in in Claude Code, and this is no message of its: {error}") from None
    settings = settings_of(home)
    if not (settings.review and settings.is_relayed) or not _is_remembered(home, folder):
        return {}
    disk.save(disk.plugin_file(str(home)), time.time())
    try:
        with closing(open_project(home=home, folder=folder)) as space:
            task = _next(space, settings, message)
    except relay.TakenError:
        return {}
    except Exception as error:  # nobody reads what the plug-in's commands print
        task = relay.Task(failure=worker.cause(home, error))
    if task.failure and not task.capped:
        worker.note(home, disk.FOLLOW_UP, task.failure)
        return {"failed": True}
    if not task.prompt:
        return {}
    request = {"model": settings.name or MODEL, "effort": settings.effort, "prompt": task.prompt}
    limits = {"maxTokens": _MOST_WRITTEN, "timeoutMs": max(1, int(1000 * min(settings.timeout, relay.LEASE)))}
    return {"id": task.id, "request": request | limits}


def _is_remembered(home: Path, folder: Path) -> bool:
    """As for a hook, a private session and a pause leave the memory alone."""
    if disk.is_asked_for_privacy() or Path(disk.pause_file(str(home))).exists():
        return False
    place = Place(str(folder))
    Queue(str(home), place.project(str(home))).wait()  # for the session that has just ended
    return place.project(str(home)) not in ("", EXCLUDED)


def _next(space: Workspace, settings: ModelSettings, message: _Message) -> relay.Task:
    if not (result := message.result):
        task = relay.fetch(space, settings, reading.is_over(space.home, settings.idle))
    elif result.reason:
        relay.give_up(space, message.id, error := _failure(result))
        raise error
    else:
        task = relay.hand_back(space, message.id, result.usage.of(result.text))
    if task.prompt:  # before each call, since the person may log in anew in the middle of a session
        try:
            ClaudePlugin(settings).check_payer(by_login=message.by_login)
        except ModelError as error:
            relay.give_up(space, task.id, UnpaidError(str(error)))
            raise
    return task


def _failure(result: _Result) -> ModelError:
    if result.reason == "aborted":
        return ModelError(f"{_WHO} gave no answer in time (`timeout` under [model]).")
    if result.reason == "empty-reply":
        return ModelError(f"{_WHO} gave an empty answer.")
    if result.reason == "refused":
        return UnpaidError(f"Claude Code refused the call: {causes.message_in(result.error)}")
    if result.error in _CAUSES:
        return UnpaidError(f"{_WHO} failed: {_CAUSES[result.error]}.")
    if result.status is None:
        return ModelError(f"{_WHO} failed: the server cannot be reached.")
    return causes.explained(_WHO, f"{result.error.replace('_', ' ')} (status {result.status})", result.status)
