"""What a command does, and says, on a laptop that is connected to a team's server."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from carryforward.cli.output import say, warn
from carryforward.errors import CarryError
from carryforward.forget import erasure
from carryforward.project.workspace import Workspace
from carryforward.team import exchange
from carryforward.team import link as links
from carryforward.team.exchange import SyncReport
from carryforward.text import count

_PATIENCE = 3.0


@contextmanager
def connected(space: Workspace) -> Iterator[Workspace]:
    """A write goes to the server before its result is shown. A command that only reads stays off the network."""
    queued, reports = exchange.unsent(space), list[SyncReport]()

    def before_deriving(one: Workspace) -> None:
        if not any(report.error for report in reports[-1:]) and exchange.unsent(one):
            reports.append(exchange.exchange(one, _PATIENCE))

    yield replace(space, exchange=before_deriving)
    if reports:
        erasure.catch_up(space)
    if exchange.unsent(space) > queued and not any(report.error for report in reports):
        reports.append(exchange.sync(space, _PATIENCE))
    for report in reports:
        complain(report)


def sync(space: Workspace) -> None:
    report = exchange.sync(space, exchange.PATIENCE)
    complain(replace(report, error=""))
    if report.error:
        raise CarryError(f"{report.error} Nothing is lost: the queue holds {count(exchange.unsent(space), 'item')}.")
    sent = f"{count(report.sent.transcripts, 'transcript')} and {count(report.sent.records, 'change')}"
    say(f"Sent {sent}. The project has {count(len(space.entries()), 'entry', 'entries')}.")


def complain(report: SyncReport) -> None:
    for line in report.sent.refused:
        warn(("The team's server refused ", "yellow"), line)
    if report.error:
        warn(("Not sent to the team yet. ", "yellow"), f"{report.error} It is queued, and `carry sync` tries again.")


def reach_of_forgetting(space: Workspace) -> str:
    link = links.load(space)
    if not link or link.token.agent or not link.sends:
        return "This token cannot have it erased on the team's server, so it is erased only here."
    return f"It is also erased on {link.url}, from teammates' sessions and laptops too."
