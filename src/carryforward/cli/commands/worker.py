"""`carry worker`."""

from carryforward.cli.options import store


def command() -> None:
    """Consolidate what a team's servers have queued, until stopped. Run as many as you need."""
    from carryforward.server import running

    with store() as (home, database):
        running.work(home, database)
