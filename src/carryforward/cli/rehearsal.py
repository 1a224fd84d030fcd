"""After an ingest, goes through it once more in silence, and records for `idle` what that read and said.

The ingest itself cannot serve: it changes much of what it reads, and says other things than the next one will.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from carryforward import config, freshness, watchlist
from carryforward.agents import WITH_HOOKS
from carryforward.capture.ingest import NotIdleError
from carryforward.cli import idle, intake, output
from carryforward.distill.providers.settings import settings_of
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.opening import open_project
from carryforward.privacy import tombstone_files
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.project.workspace import Workspace
from carryforward.store import database, journal, location
from carryforward.tree.disk import Mirror

_MOST_RECORDS = 20
_TRIES = 2  # the first may find that the project has yet to follow what another has learned of the person


def leave_record(paths: Sequence[Path], project: str | None) -> None:
    """With the store closed, since closing writes to it. Where this fails, the next pass takes the full route."""
    home = Path(disk.default_home())
    with suppress(NotIdleError, CarryError, OSError):
        file = idle.record_file(paths, project)
        for _ in range(0 if location.url(home) else _TRIES):
            with watchlist.recording() as watched:
                record = _rehearse(home, paths, project, watched)
            disk.save(file, record)
            # Only now, so that a forgetting either removes the record or is seen here.
            if watchlist.digest_now(watched.names()) == record["digest"]:
                break
            disk.remove(file)
        for old in sorted(disk.listed(str(home / disk.IDLE)), key=lambda one: -Path(one).stat().st_mtime)[
            _MOST_RECORDS:
        ]:
            disk.remove(old)


def _rehearse(
    home: Path, paths: Sequence[Path], project: str | None, watched: watchlist.Watchlist
) -> dict[str, object]:
    _watch_home(home)
    with closing(open_project(project)) as space:
        watchlist.tree(space.tree)
        for path in disk.listed(str(space.cache)):
            watchlist.file(path)
        mirror = Mirror(space.tree)
        if space.database.shared or space.has_a_team or mirror.behind() or mirror.problems() or _model_has_work(space):
            raise NotIdleError
        report = intake.take_in(space, paths, idle=True)
        with output.held() as told:
            intake.tell(space, report)
        with output.held() as warned:
            status = intake.status(space, report, paths)
        may_ask, until = status == 0 and _may_ask(home), freshness.until(space)
        with space.database.reading() as connection:
            stones = [stone for _, stone in journal.everywhere(connection, Tombstone)]
    record = {
        "watched": watched.names(),
        "digest": watched.digest(),
        "until": until.timestamp() if until else sys.float_info.max,
        "may_ask": may_ask,
        "report": msgspec.to_builtins(report),
        "told": told,
        "warned": warned,
        "status": status,
    }
    if stones and Scrubber(stones).finds("\n".join(_texts(record))):  # as in the name of a file
        raise NotIdleError
    return record


def _watch_home(home: Path) -> None:
    watchlist.database(home / database.FILE)
    watchlist.file(home / config.FILE)
    for name in (tombstone_files.FOLDER, disk.CONNECTIONS):
        watchlist.tree(home / name)
    for name in (disk.PRIVATE, disk.MISSED, "behind", "queue"):
        watchlist.tree(disk.live(str(home), name))
    for folder in sys.path[1:]:  # another package may bring a reader
        watchlist.folder(folder)


def _model_has_work(space: Workspace) -> bool:
    settings = settings_of(space.home)
    if not settings.review:
        return False
    from carryforward.distill import providers  # slow to import, and mostly no model is on
    from carryforward.distill.model import model_pass, queue

    if settings.is_relayed:
        return bool(queue.Queue(space).unread())
    model = providers.configured(space.home)
    return not model or bool((left := model_pass.estimate(space, settings, model)).calls or left.waiting)


def _may_ask(home: Path) -> bool:
    """Whether the question about a model could follow in a terminal."""
    if settings_of(home).review is not None or Path(watchlist.file(disk.asked_file(str(home)))).exists():
        return False
    if not output.interactive():  # finding out is not worth its time for a script
        return True
    from carryforward.upkeep import installing

    return any(map(installing.has_hooks, WITH_HOOKS))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
