"""What a server does by itself: it consolidates the projects in the queue, and follows forgetting."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from carryforward.capture import screening
from carryforward.consolidating import consolidate
from carryforward.errors import UnavailableError
from carryforward.forget import erasure
from carryforward.opening import workspace
from carryforward.privacy import tombstones
from carryforward.server import logs
from carryforward.store import jobs, projects
from carryforward.store.access import Access
from carryforward.store.database import Database

_IDLE_SECONDS, _FOLLOW_SECONDS = 0.5, 2.0
_RETRY_SECONDS = 60


def work(home: Path, database: Database, stop: threading.Event) -> None:
    _repeat(lambda: work_once(home, database), _IDLE_SECONDS, stop)


def follow(home: Path, database: Database, stop: threading.Event) -> None:
    _repeat(lambda: follow_once(home, database), _FOLLOW_SECONDS, stop)


def work_once(home: Path, database: Database) -> bool:
    """Whether there was a job. If we die, the claim ends with our connection and another worker takes it."""
    with database.claiming() as connection:
        if not (claimed := jobs.claim(connection)):
            return False
        seq, project = claimed
        try:
            consolidate(workspace(home, database.at(Access(project.id)), project))
        except UnavailableError:
            raise
        except Exception as error:  # one project must not hold up the rest
            logs.event("failed", project=project.name, **logs.failure(error))
            jobs.postpone(connection, seq, _RETRY_SECONDS)
        else:
            jobs.finish(connection, project, seq)
            logs.event("consolidated", project=project.name)
    return True


def screen(home: Path, database: Database) -> None:
    """Once after an upgrade, before anything is served."""
    with database.reading() as connection:
        due = projects.to_screen(connection)
    for project in due:
        screening.catch_up(workspace(home, database.at(Access(project.id)), project))


def follow_once(home: Path, database: Database) -> bool:
    """Wipes this replica's index of what others erased, and erases again what a restored database brought back."""
    erasure.follow(home, database, partial(workspace, home, database))
    with database.reading() as connection:
        due = {stone.project for stone in tombstones.due(connection, home)}
        reached = [project for project in projects.every(connection) if {"", project.name} & due] if due else []
    for project in reached:
        erasure.catch_up(workspace(home, database.at(Access(project.id)), project))
    return False


def _repeat(step: Callable[[], bool], pause: float, stop: threading.Event) -> None:
    failing = False
    while not stop.is_set():
        try:
            more, failing = step(), False
        except Exception as error:
            if not failing:
                logs.event("waiting", **logs.failure(error))
            more, failing = False, True
        if not more:
            stop.wait(pause)
