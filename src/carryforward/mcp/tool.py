"""What the modules that offer tools share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mcp.types import ToolAnnotations

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace

DOOR = "mcp"
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# Nothing is ever destroyed: the person can undo every change.
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)

Tool = tuple[Callable[..., str], ToolAnnotations]
GetWorkspace = Callable[[], "Workspace"]  # asked at each call, on the thread that runs it
