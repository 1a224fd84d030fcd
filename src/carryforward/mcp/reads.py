"""The tools `search`, `note` and `view`. Their docstrings and fields are what the model reads."""

from typing import Annotated

from pydantic import Field

from carryforward.mcp.tool import DOOR, READS, GetWorkspace, Tool
from carryforward.recall.fence import fenced
from carryforward.recall.index.filters import KINDS
from carryforward.recall.notes.note import BUDGET, LEAST_BUDGET, MOST_BUDGET

_MOST_HITS = 50
_PAGE = 30_000  # characters


def tools(workspace: GetWorkspace) -> list[Tool]:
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
        from carryforward.recall import finding
        from carryforward.recall.search import render

        found = finding.search(workspace(), query, k, since=since, until=until, agent=agent, kind=kind, file=file)
        return "\n".join([fenced(render(found.hits)), *found.messages])

    def note(
        task: Annotated[str, Field(description="The task in the person's words, with any error text and file names.")],
        budget: Annotated[int, Field(description="The most tokens.", ge=LEAST_BUDGET, le=MOST_BUDGET)] = BUDGET,
    ) -> str:
        """Get a note for the task that you are about to start, cut from this project's earlier sessions.

        It gives the rules and decisions that bear on the task, the closest earlier work with its files, what worked
        and what failed, and where to start. It says so when nothing is relevant. Call it once a task, before exploring.
        Ask "where did I stop" for the last work, or "what did I do last week" for a list.
        """
        from carryforward.recall import finding
        from carryforward.recall.notes import outcomes

        space = workspace()
        made = finding.note_as_configured(space, task, budget, for_an_agent=True)
        outcomes.record_delivery(space, made)
        return "\n".join([made.text, *made.messages])

    def view(
        path: Annotated[str, Field(description="A folder or a file of the memory. By default, its top.")] = "",
        line: Annotated[int, Field(description="The first line to give, for a long file.", ge=1)] = 1,
    ) -> str:
        """Read a file of the memory, or list a folder with one line for each thing in it.

        Walk down knowledge/ to see what is known of a topic, and read skills/NAME/SKILL.md before using a skill.
        """
        from carryforward.edits.file_verbs import Verbs
        from carryforward.entries.entry import Ref
        from carryforward.tree import browsing, listing

        if (ref := Ref.parse(path)) and ref.first:  # as a line of the brief cites it
            path = f"{Ref(ref.name)}/{browsing.TRANSCRIPT}"
        files = Verbs(workspace(), DOOR)
        tree = files.tree()
        return _page(listing.lines(tree.list_folder(path)) if tree.is_folder(path) else files.read(path), line)

    return [(tool, READS) for tool in (search, note, view)]


def _page(text: str, line: int) -> str:
    rest = "\n".join(text.split("\n")[line - 1 :])
    if len(rest) <= _PAGE:
        return rest
    shown = rest[:_PAGE].rpartition("\n")[0] or f"{rest[:_PAGE]}… [The rest of this line is left out.]"
    following = line + shown.count("\n") + 1
    return f"{shown}\n[More follows, from line {following}.]"
