"""The tools `search` and `note`. Their docstrings and fields are what the model reads."""

from collections.abc import Callable
from typing import Annotated

from mcp.types import ToolAnnotations
from pydantic import Field

from carryforward.index.filters import KINDS
from carryforward.pipeline.reads import finding
from carryforward.pipeline.results import outcomes
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.fence import fenced
from carryforward.recall.notes.assemble import LEAST_BUDGET
from carryforward.recall.search import render
from carryforward.records.note import BUDGET

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_MOST_HITS = 50
_MOST_TOKENS = 8000


def tools(space: Workspace) -> list[tuple[Callable[..., str], ToolAnnotations]]:
    def search(
        query: Annotated[
            str, Field(description="Plain words, an identifier, a path or an error message. No operators.")
        ],
        k: Annotated[int, Field(description="The most hits to give.", ge=1, le=_MOST_HITS)] = 10,
        since: Annotated[str, Field(description="Only from this day on, as 2026-06-21.")] = "",
        until: Annotated[str, Field(description="Only up to and including this day.")] = "",
        agent: Annotated[str, Field(description="Only sessions of this agent, such as claude or codex.")] = "",
        kind: Annotated[str, Field(description=f"Only this kind: {', '.join(KINDS)}.")] = "",
        file: Annotated[str, Field(description="Only work that read or changed this file or folder.")] = "",
    ) -> str:
        """Search this project's earlier sessions and the decisions, rules and facts kept from them.

        Use it to find why something is as it is, whether an error was seen before, or what the person said about a
        topic. Each hit says who spoke, when and where. One marked [superseded] is no longer true, and shows what
        replaced it.
        """
        found = finding.search(space, query, k, since=since, until=until, agent=agent, kind=kind, file=file)
        return "\n".join([fenced(render(found.hits)), *found.messages])

    def note(
        task: Annotated[str, Field(description="The task in the person's words, with any error text and file names.")],
        budget: Annotated[int, Field(description="The most tokens.", ge=LEAST_BUDGET, le=_MOST_TOKENS)] = BUDGET,
    ) -> str:
        """Get a hand-over for the task that you are about to start, cut from this project's earlier sessions.

        It gives the rules and decisions that bear on the task, the closest earlier work with its files, what worked
        and what failed, and where to start. It says so when nothing is relevant. Call it once a task, before exploring.
        """
        made = finding.note_as_configured(space, task, budget)
        outcomes.record_delivery(space, made)
        return "\n".join([made.text, *made.messages])

    return [(search, _READS), (note, _READS)]
