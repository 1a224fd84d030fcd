"""`carry tokens`."""

from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.options import JsonOption, store
from carryforward.cli.output import say, say_json, warn
from carryforward.store.access import Role
from carryforward.team.messages import Token
from carryforward.text import count

command = typer.Typer()


@command.callback(invoke_without_command=True)
def overview(context: typer.Context, as_json: JsonOption = False) -> None:
    """List, create and revoke the tokens of a team's server."""
    if context.invoked_subcommand:
        return
    from carryforward.server import admitting

    with store() as (_, database):
        found = admitting.every(database)
    if as_json:
        say_json(found)
        return
    for token in found:
        say((token.id, "dim"), f"  {token.created:%Y-%m-%d}  {_about(token)}", ("  revoked" * token.revoked, "red"))
    if not found:
        warn("There is no token yet. Make one with `carry tokens create NAME --project PROJECT`.")


@command.command()
def create(
    person: Annotated[str, typer.Argument(metavar="PERSON", help="Whose it is. Their changes carry this name.")],
    projects: Annotated[list[str], typer.Option("--project", metavar="NAME", help="Give it once for each project.")],
    role: Annotated[Role, typer.Option(case_sensitive=False, help="Each includes the ones before it.")] = Role.WRITE,
    agent: Annotated[bool, typer.Option("--agent", help="For an agent, which never speaks as a person.")] = False,
) -> None:
    """Print a new token. Only its hash is stored, so it cannot be shown again."""
    from carryforward.server import admitting

    require_person("make a token")
    with store() as (_, database):
        token, secret = admitting.create(database, person, projects, role, agent=agent)
    warn(f"Token {token.id} is for {_about(token)}. It is shown only now.")
    say(secret)


@command.command()
def revoke(name: Annotated[str, typer.Argument(metavar="ID_OR_PERSON", help="As `carry tokens` lists them.")]) -> None:
    """End one token, or all of a person's, at once on every replica."""
    from carryforward.server import admitting

    with store() as (_, database):
        found = admitting.revoke(database, name)
    say(f"Revoked {count(len(found), 'token')}: {', '.join(token.id for token in found)}.")


def _about(token: Token) -> str:
    holder = f"{token.person}'s agent" if token.agent else token.person
    return f"{holder}, to {token.role} {', '.join(token.projects)}"
