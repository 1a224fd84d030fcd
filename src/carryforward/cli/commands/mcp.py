"""`carry mcp`."""

import os
import threading
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cache
from typing import TYPE_CHECKING

from carryforward.cli.options import ProjectOption, workspace
from carryforward.hook.disk import FOLDER_VARIABLE

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace


def command(project: ProjectOption = None) -> None:
    """Serve this project's memory to an agent, over MCP on standard input and output."""
    from carryforward.mcp.server import build, build_empty

    if "CLAUDE_PLUGIN_ROOT" in os.environ:  # which Copilot sets too
        from carryforward.agents import marketplace

        if marketplace.server_is_a_second():
            build_empty().run()
            return

    def open_project() -> AbstractContextManager["Workspace"]:
        if "COPILOT_PLUGIN_ROOT" in os.environ and not project:
            from carryforward.agents import marketplace

            os.chdir(marketplace.copilots_folder())
        return workspace(project)

    with ExitStack() as closing:
        opened, lock = cache(lambda: closing.enter_context(open_project())), threading.Lock()

        def open_once() -> "Workspace":
            with lock:  # an agent may make its first calls side by side
                return opened()

        if os.path.isdir(folder := os.environ.get(FOLDER_VARIABLE, "")):  # noqa: PTH112 (to Path, "" is a folder)
            os.chdir(folder)
        # Opened before the tool runs too, so that two threads never import the store's libraries at once.
        build(open_once, lambda _: nullcontext(open_once())).run()
