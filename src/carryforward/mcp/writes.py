"""The tool `remember` and the verbs that change files. Their docstrings and fields are what the model reads."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from carryforward.claims.claim import Scope
from carryforward.kinds import Kind
from carryforward.mcp.tool import DOOR, WRITES, GetWorkspace, Tool

if TYPE_CHECKING:
    from carryforward.edits.file_verbs import Verbs

Path = Annotated[str, Field(description="A path in the memory, such as knowledge/project/testing/flaky-login.md.")]
Because = Annotated[str, Field(description="What prompted it: the person's words, or what you saw. Shown in review.")]


def tools(workspace: GetWorkspace) -> list[Tool]:
    def files() -> "Verbs":
        from carryforward.edits.file_verbs import Verbs

        return Verbs(workspace(), DOOR)

    def remember(
        text: Annotated[str, Field(description="One thing, with its reason, for a reader who never saw this session.")],
        kind: Annotated[
            str, Field(description=f"{', '.join(Kind)}; or instruction, for how to behave in every session.")
        ] = "",
        key: Annotated[
            str, Field(description="entity.attribute, such as staging.port, for what holds one value at a time.")
        ] = "",
        folder: Annotated[str, Field(description="domain/topic/subtopic. By default, wherever it fits.")] = "",
        replaces: Annotated[tuple[str, ...], Field(description="Ids or paths of the entries that it ends.")] = (),
        because: Because = "",
        for_the_team: Annotated[
            bool, Field(description="True only if it is about the project alone, and tells nothing of any person.")
        ] = False,
    ) -> str:
        """Keep one thing for later sessions: a root cause, a pitfall, a path that failed, a loose end, a correction.

        Call it as soon as you know what turned out to be true. Leave out what the code or git already shows. The
        answer lists entries that say nearly the same: replace or delete those, and do not pile up. An instruction, or
        a change to what the person said, is only proposed until they approve it.
        """
        from carryforward.edits import file_verbs, writing

        space = workspace()
        author = file_verbs.agent(space, DOOR)
        scope = Scope.PROJECT if for_the_team else None
        return str(
            writing.remember(
                space, text, author, kind=kind, key=key, folder=folder, replaces=replaces, because=because, scope=scope
            )
        )

    def write(path: Path, text: Annotated[str, Field(description="The whole file.")], because: Because = "") -> str:
        """Create or overwrite a file of the memory. A refusal says what to mend: mend it, and write again.

        knowledge/DOMAIN/TOPIC/NAME.md is one entry, in plain words, with optional front matter (kind, key, replaces).
        skills/NAME/SKILL.md is a job that will recur: front matter with name and description, then the steps.
        instructions/AGENTS.md and instructions/tools.json are orders for every session. Skills and instructions are
        only proposed until the person approves them.
        """
        return str(files().write(path, text, because))

    def edit(
        path: Path,
        old: Annotated[str, Field(description="Text that occurs exactly once in the file.")],
        new: Annotated[str, Field(description="What takes its place.")],
        because: Because = "",
    ) -> str:
        """Correct or shorten a file of the memory, by replacing one piece of its text."""
        return str(files().replace(path, old, new, because)[0])

    def delete(path: Path, because: Because = "") -> str:
        """Remove a file or folder of the memory that is wrong, out of date or repeated. Entries go to the archive."""
        return str(files().delete(path, because))

    def move(path: Path, to: Path, because: Because = "") -> str:
        """Move or rename a file or folder of the memory."""
        return str(files().move(path, to, because))

    return [(tool, WRITES) for tool in (remember, write, edit, delete, move)]
