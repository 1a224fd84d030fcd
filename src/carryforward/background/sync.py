"""Syncs every connected project and exits. Hooks and the worker start it as `python -m ... HOME`, and never wait."""

import sys
from contextlib import closing, suppress
from pathlib import Path

from filelock import Timeout

from carryforward.hook import disk
from carryforward.store.files import file_lock


def run(home: Path) -> None:
    """Returns at once if another is at it, which will then go round again."""
    wanted = home / disk.CONNECTIONS / "wanted"
    wanted.touch()
    with suppress(Timeout):
        while wanted.exists():
            with file_lock(home, "sync", timeout=0):
                wanted.unlink(missing_ok=True)
                _sync_all(home)


def _sync_all(home: Path) -> None:
    from carryforward.errors import CarryError
    from carryforward.forget import erasure
    from carryforward.opening import workspace
    from carryforward.store import projects
    from carryforward.store.database import Database
    from carryforward.team import exchange

    with closing(Database(home)) as database:
        with database.reading() as connection:
            spaces = [workspace(home, database, project) for project in projects.every(connection)]
        for space in spaces:
            if space.link.exists():
                with suppress(CarryError):  # `carry doctor` meets the same, and says it
                    erasure.catch_up(space)
                    exchange.sync(space)


if __name__ == "__main__":
    run(Path(sys.argv[1]))
