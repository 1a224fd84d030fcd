"""`carry connect`."""

import os
import sys
from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import interactive, say, warn
from carryforward.cli.views import paragraph
from carryforward.records.errors import CarryError


def command(
    url: Annotated[str | None, typer.Argument(metavar="[URL]", help="The server's address.")] = None,
    to: Annotated[str | None, typer.Option(metavar="NAME", help="The server's name for the project.")] = None,
    share: Annotated[bool, typer.Option("--share-transcripts", help="Let teammates read whole transcripts.")] = False,
    http: Annotated[bool, typer.Option("--allow-http", help="Allow an unencrypted address.")] = False,
    off: Annotated[bool, typer.Option("--off", help="Disconnect. What was sent stays on the server.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Connect without asking.")] = False,
    project: ProjectOption = None,
) -> None:
    """Share this project's memory through a team's server, after showing what teammates will see.

    The token comes from CARRY_TOKEN, from standard input, or from a prompt.
    """
    from carryforward.cli import syncing
    from carryforward.laptop import exchange
    from carryforward.store import projects

    if off == bool(url):
        raise CarryError("Give the server's URL, or --off.")
    with workspace(project, alone=True) as space:
        if not url:
            if not space.link.exists():
                raise CarryError(f"Project {space.project.name} is not connected.")
            waiting = exchange.unsent(space)
            exchange.disconnect(space)
            return say(
                f"Project {space.project.name} has only its own memory again.", f" Unsent: {waiting}." * bool(waiting)
            )
        link = exchange.offered(space, url, _secret(), to, shares=share, http=http)
        if not link.token.agent:
            require_person("connect with a person's token")
        with space.database.reading() as connection:
            sessions, _ = projects.sizes(connection).get(space.project.id, (0, 0))
        say(f"Project {space.project.name} would join {link.project} on {link.url}, with the role {link.token.role}.")
        for heading, lines in syncing.terms(link, sessions):
            say((f"\n{heading}:", "bold"))
            for line in lines:
                paragraph(line, first="  - ")
        say()
        if not yes and not interactive():
            raise CarryError("Nothing was sent. To go ahead, run the command again with --yes.")
        if not yes and not typer.confirm("Connect", default=False):
            return warn("Nothing was sent.")
        exchange.connect(space, link)
        say(("Connected.", "green"))
        return syncing.sync(space)


def _secret() -> str:
    if given := os.environ.get("CARRY_TOKEN", "").strip():
        return given
    if interactive():
        return str(typer.prompt("Token", hide_input=True)).strip()
    if given := sys.stdin.readline().strip().lstrip("\ufeff") if sys.stdin and not sys.stdin.isatty() else "":
        return given
    raise CarryError("Give the token in CARRY_TOKEN. Whoever runs the server makes one with `carry tokens create`.")
