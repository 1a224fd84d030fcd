"""The tool by which the agent itself reads unread sessions, and the prompt that asks it to."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from carryforward.errors import CarryError
from carryforward.mcp.tool import DOOR, WRITES, GetWorkspace, Tool
from carryforward.recall.fence import fenced
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.distill.model.relay import Task
    from carryforward.project.workspace import Workspace

# Codex cuts a result at 12,000 bytes where it does not know the model, which is the least of any client we ran.
_PART = 11_000  # bytes
# All of it stays in the agent's context, so one request reads less than a run of a model's does.
_BATCH_TOKENS, _CAP_TOKENS = 8000, 60_000


def tools(workspace: GetWorkspace) -> list[Tool]:
    def read_sessions(
        part: Annotated[int, Field(description="Of a long task.", ge=0)] = 0,
        id: Annotated[str, Field(description="The task's.")] = "",
        answer: Annotated[str, Field(description="JSON, in <private></private>.")] = "",
    ) -> str:
        """Only when the person asks: read their unread sessions into the memory. Begin with no arguments."""
        from carryforward.distill.model import relay
        from carryforward.distill.providers.model import Reply
        from carryforward.edits import file_verbs

        file_verbs.agent(space := workspace(), DOOR)  # which refuses a private session and an excluded project
        if bool(id) != bool(answer):
            raise CarryError("Give `id` and `answer` together. The id comes with the last part of the task.")
        if answer:
            return _shown(relay.hand_back(space, id, Reply(answer, 0, 0)))
        return _shown(relay.pending(space), part) if part else _shown(_begin(space))

    return [(read_sessions, WRITES)]


def read() -> str:
    """Have the agent read your unread sessions into the memory."""
    # Some clients log this as the person's own message. Fenced, it is never taken for that.
    return fenced("The person asks you to read their unread sessions now: call the `read_sessions` tool of `carry`.")


def _begin(space: "Workspace") -> "Task":
    from msgspec.structs import replace

    from carryforward.background import reading
    from carryforward.distill.model import relay
    from carryforward.distill.providers.settings import settings_of
    from carryforward.hook import disk

    given = settings_of(space.home)
    settings = replace(
        given, batch_tokens=min(given.batch_tokens, _BATCH_TOKENS), cap_tokens=min(given.cap_tokens, _CAP_TOKENS)
    )
    at_work = reading.at_work(space.home, settings.idle)  # this session is one
    return relay.fetch(space, settings, lambda digest: disk.file_name(digest.session_id) not in at_work, asked=True)


def _shown(task: "Task", number: int = 1) -> str:
    if not task.prompt:
        rest = f" {count(task.waiting, 'session')} left, for when they ask again; one that is at work is left out."
        return (
            f"Done: tell the person. Read {count(task.read, 'session')}.{rest if task.waiting else ''} {task.failure}"
        )
    parts = _parts(task.prompt)
    if number > len(parts):
        raise CarryError(f"The task has only {count(len(parts), 'part')}.")
    step = f"Call `read_sessions` with part={number + 1} for the rest, before you answer."
    if number == len(parts):
        step = f'Do the task yourself, with no other tool. Then call `read_sessions` with id="{task.id}" and `answer`.'
    # A private block is not archived, so forgetting a session leaves no copy in the one that read it.
    return f"Task, part {number} of {len(parts)}:\n<private>\n{fenced(parts[number - 1])}\n</private>\n{step}"


def _parts(text: str) -> list[str]:
    """Cut at the end of a line, where one is near."""
    parts = []
    while len(text.encode()) > _PART:
        part = text.encode()[:_PART].decode(errors="ignore")
        end = part.rfind("\n", len(part) // 2) + 1 or len(part)
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]
