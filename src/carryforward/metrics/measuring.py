"""A project's metrics."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import msgspec

from carryforward import config, metrics
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.digest import Digest
from carryforward.errors import CarryError
from carryforward.metrics import figures
from carryforward.metrics.effort import Effort, effort
from carryforward.metrics.replay import Replay, replay
from carryforward.metrics.report import Report
from carryforward.project import lookup, withheld
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing
from carryforward.recall.brief import BriefSettings
from carryforward.store import archive
from carryforward.store.files import write_whole
from carryforward.store.usage import MetricsSettings
from carryforward.text import fingerprint

_FOLDER = "measured"
T = TypeVar("T")


def report(space: Workspace, price: float | None = None) -> Report:
    """`price` stands in for the setting `input_price`."""
    _require_one_person(space)
    settings, extractor = config.section(space.home, "metrics", MetricsSettings), Extractor(space.home)
    settings.input_price = settings.input_price if price is None else price
    history, entries = withheld.without(space, extractor.history(space)), space.entries()
    version = _version(space, extractor)
    efforts = {digest.name: _effort(space, digest, version) for digest in history.sessions if digest.worked}
    return figures.report(history, efforts, entries, space.journal(), briefing.opening(space, entries), settings)


def replayed(space: Workspace, progress: Callable[[int, int], None] = lambda done, total: None) -> Replay:
    _require_one_person(space)
    extractor, brief = Extractor(space.home), config.section(space.home, "brief", BriefSettings)
    history = withheld.without(space, extractor.history(space))
    inputs = _version(space, extractor), brief, history.sessions
    make = partial(replay, history, extractor.weights, brief, space.now(), progress)
    return _cached(space, "replay", Replay, inputs, make)


def _require_one_person(space: Workspace) -> None:
    """A server is never told what the hooks delivered, so each of its figures would be wrong."""
    with space.database.reading() as connection:
        if space.database.access or any(one.owner for one in archive.every(connection, space.project)):
            raise CarryError(
                "A team's server has no metrics. Run `carry metrics` on your laptop, for your own sessions."
            )


def _effort(space: Workspace, digest: Digest, version: str) -> Effort:
    """A transcript that grows has another digest by the end of the turn."""

    def read() -> Effort:
        return effort(lookup.transcript(space, digest.name).session, digest.name, digest.source)

    return _cached(space, digest.name, Effort, (version, digest), read)


def _cached(space: Workspace, name: str, shape: type[T], inputs: object, make: Callable[[], T]) -> T:
    """The file's first line stands for the inputs."""
    path, stamp = space.cache / _FOLDER / name, fingerprint(msgspec.json.encode(inputs).decode(), length=32)
    with suppress(OSError, ValueError):
        known, _, body = path.read_text(encoding="utf-8").partition("\n")
        if known == stamp:
            return msgspec.json.decode(body, type=shape)
    made = make()
    with suppress(OSError):
        write_whole(path, f"{stamp}\n{msgspec.json.encode(made).decode()}")
    return made


def _version(space: Workspace, extractor: Extractor) -> str:
    return fingerprint(extractor.version, _code_version(), repr(withheld.requests(space)))


@cache
def _code_version() -> str:
    """The replay depends on the fold and the brief as well."""
    package = Path(metrics.__file__).parents[1]
    files = sorted(
        path for name in ("metrics", "entries", "recall", "distill") for path in (package / name).glob("*.*")
    )
    return fingerprint(*(path.read_text(encoding="utf-8") for path in files if path.suffix in (".py", ".json")))
