"""The tool `remember` and the file verbs. Their docstrings and fields are what the model reads."""

from collections.abc import Callable
from typing import Annotated

from mcp.types import ToolAnnotations
from pydantic import Field

from carryforward.pipeline.workspace import Workspace
from carryforward.pipeline.writes import verbs, writing
from carryforward.records.kinds import Kind
from carryforward.tree import listing

DOOR = "mcp"
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# Nothing is ever destroyed: the person can undo every change.
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_PAGE = 30_000  # characters

Path = Annotated[str, Field(description="A path in the memory, such as knowledge/project/testing/flaky-login.md.")]
Because = Annotated[str, Field(description="What prompted it: the person's words, or what you saw. Shown in review.")]


def tools(space: Workspace) -> list[tuple[Callable[..., str], ToolAnnotations]]:
    files = verbs.Verbs(space, DOOR)

    def remember(
        text: Annotated[str, Field(description="One thing, with its reason, for a reader who never saw this session.")],
        kind: Annotated[
            str, Field(description=f"{', '.join(Kind)}; or {writing.INSTRUCTION}, for how to behave in every session.")
        ] = "",
        key: Annotated[
            str, Field(description="entity.attribute, such as staging.port, for what holds one value at a time.")
        ] = "",
        folder: Annotated[str, Field(description="domain/topic/subtopic. By default, wherever it fits.")] = "",
        replaces: Annotated[tuple[str, ...], Field(description="Ids or paths of the entries that it ends.")] = (),
        because: Because = "",
    ) -> str:
        """Keep one thing for later sessions: a root cause, a pitfall, a path that failed, a loose end, a correction.

        Call it as soon as you know what turned out to be true. Leave out what the code or git already shows. The
        answer lists entries that say nearly the same: replace or delete those, and do not pile up. An instruction, or
        a change to what the person said, is only proposed until they approve it.
        """
        author = verbs.agent(space, DOOR)
        return str(
            writing.remember(space, text, author, kind=kind, key=key, folder=folder, replaces=replaces, because=because)
        )

    def view(
        path: Annotated[str, Field(description="A folder or a file of the memory. By default, its top.")] = "",
        line: Annotated[int, Field(description="The first line to give, for a long file.", ge=1)] = 1,
    ) -> str:
        """Read a file of the memory, or list a folder with one line for each thing in it.

        Walk down knowledge/ to see what is known of a topic, and read skills/NAME/SKILL.md before using a skill.
        """
        tree = files.tree()
        text = listing.lines(tree.list_folder(path)) if tree.is_folder(path) else files.read(path)
        rest = "\n".join(text.split("\n")[line - 1 :])
        if len(rest) <= _PAGE:
            return rest
        shown = rest[:_PAGE].rpartition("\n")[0] or rest[:_PAGE]
        following = line + shown.count("\n") + 1
        return f"{shown}\n[More follows, from line {following}.]"

    def write(path: Path, text: Annotated[str, Field(description="The whole file.")], because: Because = "") -> str:
        """Create or overwrite a file of the memory. A refusal says what to mend: mend it, and write again.

        knowledge/DOMAIN/TOPIC/NAME.md is one entry, in plain words, with optional front matter (kind, key, replaces).
        skills/NAME/SKILL.md is a job that will recur: front matter with name and description, then the steps.
        instructions/AGENTS.md and instructions/tools.json are orders for every session. Skills and instructions are
        only proposed until the person approves them.
        """
        return str(files.write(path, text, because))

    def edit(
        path: Path,
        old: Annotated[str, Field(description="Text that occurs exactly once in the file.")],
        new: Annotated[str, Field(description="What takes its place.")],
        because: Because = "",
    ) -> str:
        """Correct or shorten a file of the memory, by replacing one piece of its text."""
        return str(files.replace(path, old, new, because)[0])

    def delete(path: Path, because: Because = "") -> str:
        """Remove a file or folder of the memory that is wrong, out of date or repeated. Entries go to the archive."""
        return str(files.delete(path, because))

    def move(path: Path, to: Path, because: Because = "") -> str:
        """Move or rename a file or folder of the memory."""
        return str(files.move(path, to, because))

    return [(view, _READS), *((tool, _WRITES) for tool in (remember, write, edit, delete, move))]
