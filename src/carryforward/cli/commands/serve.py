"""`carry serve`."""

from typing import Annotated

import typer

from carryforward.cli.options import store


def command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8750,
    worker: Annotated[bool, typer.Option(help="Consolidate too. Without, run `carry worker` somewhere.")] = True,
) -> None:
    """Serve the memory to a team: the web page, MCP over HTTP and a JSON API, all behind tokens."""
    from carryforward.server import running

    with store() as (home, database):
        running.serve(home, database, host, port, with_worker=worker)
