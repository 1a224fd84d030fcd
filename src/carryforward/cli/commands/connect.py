"""`carry connect`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.options import ProjectOption, workspace
from carryforward.cli.output import confirm, interactive, say, warn
from carryforward.cli.views import paragraph
from carryforward.errors import CarryError
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.team.link import Link


def command(
    url: Annotated[str | None, typer.Argument(metavar="URL", help="The server's address.")] = None,
    to: Annotated[str | None, typer.Option(metavar="NAME", help="The server's name for the project.")] = None,
    share: Annotated[bool, typer.Option("--share-transcripts", help="Let teammates read whole transcripts.")] = False,
    http: Annotated[bool, typer.Option("--allow-http", help="Allow an unencrypted address.")] = False,
    off: Annotated[bool, typer.Option("--off", help="Disconnect. What was sent stays on the server.")] = False,
    hold: Annotated[list[str] | None, typer.Option(metavar="ID", help="Keep this line from the team.")] = None,
    add: Annotated[list[str] | None, typer.Option("--share", metavar="ID", help="Share this line too.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask. Lines in doubt stay yours.")] = False,
    project: ProjectOption = None,
) -> None:
    """Share this project's memory through a team's server, after showing what teammates will see.

    The token comes from CARRY_TOKEN, from standard input, or from a prompt.
    """
    from carryforward.claims.claim import Scope
    from carryforward.cli import sharing, syncing
    from carryforward.store import projects
    from carryforward.team import connecting, exchange

    if off == bool(url):
        raise CarryError("Give the server's URL, or --off.")
    with workspace(project, alone=True) as space:
        if not url:
            if not space.link.exists():
                raise CarryError(f"Project {space.project.name} is not connected.")
            waiting = exchange.unsent(space)
            connecting.disconnect(space)
            return say(
                f"Project {space.project.name} has only its own memory again.", f" Unsent: {waiting}." * bool(waiting)
            )
        link = connecting.offered(space, url, _secret(), to, shares=share, http=http)
        if not link.token.agent:
            require_person("connect with a person's token")
        with space.database.reading() as connection:
            sessions, _ = projects.sizes(connection).get(space.project.id, (0, 0))
        say(f"Project {space.project.name} would join {link.project} on {link.url}, with the role {link.token.role}.")
        for heading, lines in _terms(link, sessions):
            say((f"\n{heading}:", "bold"))
            for line in lines:
                paragraph(line, first="  - ")
        choice = sharing.Choice(space, space.refresh(alone=True))
        choice.take(add or (), Scope.PROJECT)
        choice.take(hold or (), Scope.PRIVATE)
        if link.sends:
            choice.show()
            choice.show_files()
        say()
        if not yes and not interactive():
            raise CarryError("Nothing was sent. Run the command again with --yes, and any --hold ID or --share ID.")
        if not yes and link.sends:
            choice.ask()
        if not yes and not confirm("Connect?", default=False):
            return warn("Nothing was sent.")
        choice.save()
        connecting.connect(space, link)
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


def _terms(link: "Link", sessions: int) -> list[tuple[str, list[str]]]:
    """Exactly what connecting does, under headings."""
    person = link.token.person
    fetched = (
        "This machine gets",
        [
            "the team's entries, instructions and skills, which your agents are then given",
            "what anybody on the team has forgotten, which is erased from this project here too",
        ],
    )
    if not link.sends:
        return [("Nothing is sent", ["the token can only read"]), fetched]
    transcripts = f"this project's {count(sessions, 'transcript')} and each later one"
    whole = "your whole transcripts, with all that you said of yourself and that tools printed"
    return [
        (
            "Sent to the server, whose administrators can read it",
            [
                f"{transcripts}, after secrets are removed; never private or paused sessions",
                "your edits, a model's findings, the repository's instruction files, and the state of its branches",
            ],
        ),
        (
            "Your teammates will see",
            [
                "the lines listed below, and later those that your model judges, or you say, are about the project",
                f"with each: one sentence of yours, its time, the name {person} and the transcript's file name",
                "your changes to those lines, and the instructions and skills that you add or approve",
                *[whole] * link.shares,
            ],
        ),
        (
            f"Only tokens of {person} will see",
            [
                "every other entry",
                *["your transcripts; --share-transcripts opens them"] * (not link.shares),
            ],
        ),
        *[("With an agent's token", ["no turn counts as a person's, so none enters the brief"])] * link.token.agent,
        fetched,
    ]
