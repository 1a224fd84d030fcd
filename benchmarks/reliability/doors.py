"""Puts one text wherever the product takes text from outside."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from carryforward import CarryError, Memory
from carryforward.hook import events
from tests.transcripts import logs, others


def transcripts(text: str) -> Iterator[str]:
    """In every format as the person's turn and the agent's; as a command, a path and an output; and alone."""
    yield from (logs.samples(text, text) | others.samples(text, text)).values()
    yield from others.samples("Use pnpm.", f"Done.\n\n{text}\n\nDone.").values()
    yield with_tools(text)
    yield text


def with_tools(text: str) -> str:
    edit = {"file_path": text, "old_string": text, "new_string": text}
    return logs.claude(
        logs.user(f"We always use pnpm, because {text}", gitBranch=text),
        logs.tool_use("Bash", {"command": text}),
        logs.tool_result(text, error=True),
        logs.tool_use("Edit", edit, "t2"),
        logs.tool_result(text, "t2"),
        logs.assistant(text),
        logs.user(text),
    )


def ingest(memory: Memory, folder: Path, texts: list[str]) -> None:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text.replace('"s1"', json.dumps(f"{folder.name}-{number}")), "utf-8")
    memory.ingest(folder)


def ask(memory: Memory, text: str) -> None:
    for read in (memory.search, memory.note, memory.cue):
        with suppress(CarryError):
            read(text)
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": text}
    events.respond("claude", payload, str(memory._space.home))


def edit(memory: Memory, text: str) -> None:
    tree = memory._space.tree
    (tree / "knowledge").mkdir(exist_ok=True)
    for path, saved in (
        ("INDEX.md", f"# Brief\n\n- {text}\n\n{text}\n"),
        ("knowledge/body.md", text),
        ("knowledge/head.md", f"---\nkey: {text}\n---\nRooms have numbers.\n"),
        ("knowledge/blank.md", f"---\n{text}\nkind: none\n---\nRooms have numbers.\n"),
        ("instructions/AGENTS.md", text),
        ("instructions/tools.json", text),
    ):
        (tree / path).write_text(saved, encoding="utf-8")
    memory.entries()
