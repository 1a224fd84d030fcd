"""One exchange with the server: send, fetch, and rebuild what the hooks read."""

from contextlib import closing
from dataclasses import dataclass, field

from carryforward.errors import CarryError
from carryforward.forget import erasure
from carryforward.project.workspace import Workspace
from carryforward.store import derived
from carryforward.team import fetching
from carryforward.team import link as links
from carryforward.team.client import Client
from carryforward.team.fetched import Fetched
from carryforward.team.sending import Outbox, Sent
from carryforward.tree.mirroring import take_edits

PATIENCE = 10.0  # seconds to wait for the server's worker
_MOST_REFUSALS = 20


@dataclass
class SyncReport:
    sent: Sent = field(default_factory=Sent)
    fetched: bool = False
    error: str = ""


def sync(space: Workspace, patience: float = PATIENCE) -> SyncReport:
    space = space.alone()
    take_edits(space)
    report = exchange(space, patience)
    erasure.catch_up(space)
    with space.database.reading() as connection:
        wiped = not derived.of(connection, space.project, Fetched)
    if wiped and not report.error:  # by a teammate's forgetting, just now
        report.error = exchange(space, patience).error
    if report.fetched:
        space.refresh(alone=True)
    return report


def exchange(space: Workspace, patience: float) -> SyncReport:
    """Derives nothing, so consolidation can call it. An outage is in the report, and is not raised."""
    report = SyncReport()
    with links.lock(space):
        if (link := links.load(space)) is None or space.project.excluded:
            return report
        try:
            with closing(Client(link.url, link.secret, link.project)) as client:
                Outbox(space, link).send(client, report.sent)
                report.fetched = fetching.fetch(space, client, link.token.person, link.journal, patience)
            link.reached = space.now()
        except CarryError as error:
            report.error = str(error)
        link.error, link.refused = report.error, [*link.refused, *report.sent.refused][-_MOST_REFUSALS:]
        links.save(space, link)
    return report


def unsent(space: Workspace) -> int:
    link = links.load(space)
    return len(Outbox(space, link)) if link else 0
