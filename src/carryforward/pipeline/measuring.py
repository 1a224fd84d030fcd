"""A project's metrics."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec

from carryforward import config
from carryforward.measure import effort, figures, replay
from carryforward.measure.bill import MetricsSettings
from carryforward.measure.effort import Effort
from carryforward.measure.report import Report
from carryforward.pipeline import briefing, lookup, withheld
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.files import write_whole
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.brief import BriefSettings
from carryforward.records.digest import Digest
from carryforward.text import fingerprint

_FOLDER = "effort"


def settings(space: Workspace) -> MetricsSettings:
    return config.section(space.home, "metrics", MetricsSettings)


def report(space: Workspace, price: float | None = None) -> Report:
    """`price` stands in for the setting `input_price`."""
    chosen, extractor = settings(space), Extractor(space.home)
    chosen.input_price = chosen.input_price if price is None else price
    history, entries = withheld.without(space, extractor.history(space)), space.entries()
    version = fingerprint(extractor.version, _code_version(), repr(withheld.requests(space)))
    efforts = {digest.name: _effort(space, digest, version) for digest in history.sessions if digest.worked}
    return figures.report(history, efforts, entries, space.journal(), briefing.brief(space, entries), chosen)


def replayed(space: Workspace, progress: Callable[[int, int], None] = lambda done, total: None) -> replay.Replay:
    extractor = Extractor(space.home)
    history = withheld.without(space, extractor.history(space))
    brief = config.section(space.home, "brief", BriefSettings)
    return replay.replay(history, extractor.weights, brief, space.now(), progress)


def _effort(space: Workspace, digest: Digest, version: str) -> Effort:
    """Cached, since it takes the whole transcript. One that grows has another digest by the end of the turn."""
    path = space.cache / _FOLDER / f"{digest.name}.json"
    stamp = fingerprint(version, msgspec.json.encode(digest).decode())
    try:
        known, found = msgspec.json.decode(path.read_bytes(), type=tuple[str, Effort])
        if known == stamp:
            return found
    except (OSError, msgspec.DecodeError):
        pass
    found = effort.effort(lookup.transcript(space, digest.name)[2], digest.name, digest.source)
    write_whole(path, msgspec.json.encode((stamp, found)).decode())
    return found


@cache
def _code_version() -> str:
    return fingerprint(Path(effort.__file__).read_text(encoding="utf-8"))
