"""Connects a project to a team's server, and disconnects it."""

import ipaddress
from contextlib import closing, suppress
from urllib.parse import urlsplit

from carryforward.errors import CarryError
from carryforward.privacy.tombstone import Tombstone
from carryforward.project.workspace import Workspace
from carryforward.store import derived, journal
from carryforward.team import link as links
from carryforward.team import wire
from carryforward.team.client import Client
from carryforward.team.fetched import Fetched
from carryforward.team.link import Link
from carryforward.team.messages import Token


def offered(space: Workspace, url: str, secret: str, project: str | None, *, shares: bool, http: bool) -> Link:
    """What connecting would set up. It only asks the server whose the token is."""
    url = _checked(url, http=http)
    if not (secret.isascii() and secret.isprintable() and secret.split() == [secret]):
        raise CarryError("That is not a token. One is a single word that begins with carry_.")
    with closing(Client(url, secret)) as client:
        token = client.get("/v1/me", Token)
    name = token.project(project or (token.projects[0] if len(token.projects) == 1 else space.project.name))
    if not name:
        raise CarryError(f"The token is for {', '.join(token.projects)}. Name the server's project with --to.")
    return Link(url=url, secret=secret, token=token, project=name, shares=shares, since=space.now())


def connect(space: Workspace, link: Link) -> None:
    """Everything is offered to the server again, which mends one that was restored from a backup."""
    with links.lock(space):
        before = None
        with suppress(CarryError):
            before = links.load(space)
        if before and before.project == link.project and before.token.person == link.token.person:
            link.since, link.sent = before.since, before.sent
        _drop_fetched(space)
        links.save(space, link)


def disconnect(space: Workspace) -> None:
    with links.lock(space):
        _drop_fetched(space)
        space.link.unlink()
    space.alone().refresh(alone=True)


def _drop_fetched(space: Workspace) -> None:
    with space.database.writing() as connection:
        derived.put(connection, space.project, Fetched, [])
        for seq, kind, body in journal.rows(connection, space.project):
            if kind != Tombstone.__name__ and wire.packed(kind, body).body.get("by"):
                journal.rewrite(connection, seq, None)


def _checked(url: str, *, http: bool) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        valid = False
    if not valid:
        raise CarryError("Give the server's address, as https://carry.example.com.")
    if parts.scheme == "http" and not http and not _is_this_machine(parts.hostname or ""):
        raise CarryError(
            "Over http:// your token and sessions would travel unencrypted. Use https://, or --allow-http."
        )
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
