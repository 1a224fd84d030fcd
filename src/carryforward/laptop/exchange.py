"""One exchange with the server: send, fetch, and rebuild what the hooks read. Also connecting and disconnecting."""

import ipaddress
from contextlib import closing, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from carryforward.laptop import fetching
from carryforward.laptop import link as links
from carryforward.laptop.client import Client
from carryforward.laptop.link import Link
from carryforward.laptop.sending import Outbox, Sent
from carryforward.pipeline.consolidate import consolidate, take_edits
from carryforward.pipeline.forget import erasure
from carryforward.pipeline.team import wire
from carryforward.pipeline.team.fetched import Fetched
from carryforward.pipeline.workspace import Workspace
from carryforward.records.errors import CarryError
from carryforward.records.forgetting import Tombstone
from carryforward.records.team import Role, Token
from carryforward.store import derived, journal

PATIENCE = 10.0  # seconds to wait for the server's worker
_MOST_REFUSALS = 20


@dataclass
class Report:
    sent: Sent = field(default_factory=Sent)
    fetched: bool = False
    error: str = ""


def sync(space: Workspace, patience: float = PATIENCE) -> Report:
    space = space.alone()
    take_edits(space)
    report = exchange(space, patience)
    erasure.catch_up(space)
    with space.database.reading() as connection:
        wiped = not derived.of(connection, space.project, Fetched)
    if wiped and not report.error:  # by a teammate's forgetting, just now
        report.error = exchange(space, patience).error
    if report.fetched:
        consolidate(space, alone=True)
    return report


def exchange(space: Workspace, patience: float) -> Report:
    """Derives nothing, so consolidation can call it. An outage is in the report, and is not raised."""
    report = Report()
    with links.lock(space):
        if (link := links.load(space)) is None or space.project.excluded:
            return report
        # Before the outbox, so that all of these come from what it holds.
        ours = {name for entry in space.entries() for name in entry.ids}
        try:
            with closing(Client(link.url, link.secret, link.project)) as client:
                Outbox(space, link).send(client, report.sent)
                report.fetched = fetching.fetch(space, client, ours if _sends(link) else set(), link.journal, patience)
            link.reached = space.now()
        except CarryError as error:
            report.error = str(error)
        link.error, link.refused = report.error, [*link.refused, *report.sent.refused][-_MOST_REFUSALS:]
        links.save(space, link)
    return report


def unsent(space: Workspace) -> int:
    link = links.load(space)
    return len(Outbox(space, link)) if link else 0


def offered(space: Workspace, url: str, secret: str, project: str | None, *, shares: bool, http: bool) -> Link:
    """What connecting would set up. It only asks the server whose the token is."""
    url = _checked(url, http=http)
    if not (secret.isascii() and secret.isprintable() and secret.split() == [secret]):
        raise CarryError("That is not a token. One is a single word that begins with carry_.")
    with closing(Client(url, secret)) as client:
        token = client.get("/v1/me", Token)
    name = project or (token.projects[0] if len(token.projects) == 1 else space.project.name)
    if name not in token.projects:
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
    consolidate(space.alone(), alone=True)


def _drop_fetched(space: Workspace) -> None:
    with space.database.writing() as connection:
        derived.put(connection, space.project, Fetched, [])
        for seq, kind, body in journal.rows(connection, space.project):
            if kind != Tombstone.__name__ and wire.packed(kind, body).body.get("by"):
                journal.rewrite(connection, seq, None)


def _sends(link: Link) -> bool:
    return link.token.role.covers(Role.WRITE)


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
