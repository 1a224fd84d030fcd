"""Builds the server."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import ParamSpec

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from carryforward import __version__
from carryforward.mcp import reads
from carryforward.pipeline.workspace import Workspace
from carryforward.records.errors import CarryError

INSTRUCTIONS = (
    "Memory of this project's earlier sessions with coding agents. Call `note` once when you start a task, and "
    "`search` when you need one fact, decision or error from the past. Both give quotes from a record, with their "
    "sources: the person's words in this session win over them."
)
TOOL_MODULES = (reads,)
P = ParamSpec("P")
Tool = tuple[Callable[..., str], ToolAnnotations]


def build(space: Workspace) -> MCPServer:
    return serving(tools(space))


def tools(space: Workspace) -> list[Tool]:
    return [tool for module in TOOL_MODULES for tool in module.tools(space)]


def serving(offered: Iterable[Tool]) -> MCPServer:
    server = MCPServer("carryforward", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    for tool, hints in offered:
        server.add_tool(_explaining(tool), annotations=hints, structured_output=False)
    return server


def _explaining(tool: Callable[P, str]) -> Callable[P, str]:
    """The SDK hides the message of any other exception, and the model needs it to mend its call."""

    @wraps(tool)
    def call(*arguments: P.args, **named: P.kwargs) -> str:
        try:
            return tool(*arguments, **named)
        except (CarryError, OSError) as error:
            raise ToolError(str(error)) from error

    return call
