"""Whose word a command is. One that an agent runs has the agent's authority, whoever asked the agent."""

import os
from typing import TYPE_CHECKING

from carryforward.cli import output
from carryforward.entries.entry import Author
from carryforward.errors import CarryError
from carryforward.kinds import Authority

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace

# Agents set these for the commands that they run.
_AGENT_VARIABLES = (
    "CLAUDECODE",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "GEMINI_CLI",
    "OPENCODE",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "AI_AGENT",
)


def current() -> Authority:
    return Authority.AGENT if _agent_variable() else Authority.PERSON


def person_is_there() -> bool:
    """Some agents run their commands in a terminal."""
    return output.interactive() and not _agent_variable()


def author(space: "Workspace", door: str) -> Author:
    from carryforward.edits import file_verbs

    return file_verbs.agent(space, door) if _agent_variable() else Author(door=door)


def require_person(action: str) -> None:
    if variable := _agent_variable():
        raise CarryError(
            f"Only the person can {action}, and this command comes from an agent ({variable} is set). "
            "They can run it in a terminal of their own."
        )


def _agent_variable() -> str | None:
    return next((name for name in _AGENT_VARIABLES if os.environ.get(name)), None)
