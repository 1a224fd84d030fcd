"""`carry ui`."""

import logging
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from carryforward.cli import authority
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import interactive, say, warn


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.", show_default=False)] = 0,
    browser: Annotated[bool, typer.Option(help="Open it in your browser, when run from a terminal.")] = True,
    project: ProjectOption = None,
) -> None:
    """Open a local page to see and steer this project's memory."""
    from carryforward.entries.entry import Author
    from carryforward.web.local import serve
    from carryforward.web.visit import Visitor

    # An agent that starts the page can read its address, so the page has no more authority than the command.
    author = Author(authority.current(), door="web")

    def ready(address: str) -> None:
        say(address)
        warn("Only this machine can open it, with this address. Ctrl-C stops it.")
        if not author.is_person:
            warn("An agent started this page, so its changes are the agent's, and it cannot approve any.")
        if browser and interactive():
            _open(address)

    if os.environ.get("CARRY_DEBUG"):
        logging.basicConfig()
        logging.getLogger("carryforward").setLevel(logging.DEBUG)
    with workspace(project) as space, suppress(KeyboardInterrupt):
        serve(Visitor(space, author, owns_all=True), port, ready)


def _open(address: str) -> None:
    import threading
    import webbrowser

    # With no screen, a text browser would take over the terminal. And some launchers return only when it is closed.
    if sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
