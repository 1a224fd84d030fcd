"""Where marks go in a chart, as percentages, so that it fills any width and its labels keep their size."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from zlib import crc32

from carryforward.entries.entry import Entry
from carryforward.kinds import Status
from carryforward.metrics.report import Difference, SessionFigures

_TOP_SCORE = 5
_MARGIN = 3  # per cent, so that no dot is cut by the frame
_JITTER = 0.2  # of a point of salience, which comes in steps of a half
_FEWEST_BARS = 12
_THINNEST = 1.0


@dataclass(frozen=True)
class Dot:
    entry: Entry
    x: float
    y: float
    role: str


@dataclass(frozen=True)
class Bar:
    session: SessionFigures
    value: float | None
    x: float
    width: float
    height: float


@dataclass(frozen=True)
class Bars:
    bars: list[Bar]
    top: float

    @property
    def label(self) -> str:
        size, unit = next(pair for pair in ((10**6, "M"), (1000, "k"), (1, "")) if self.top >= pair[0])
        return f"{self.top / size:g}{unit}"


def dots(entries: Sequence[Entry], carried: Collection[str]) -> list[Dot]:
    def place(score: float) -> float:
        return round(_MARGIN + (100 - 2 * _MARGIN) * min(_TOP_SCORE, max(0, score)) / _TOP_SCORE, 2)

    return [
        Dot(
            entry,
            x=place(entry.salience + _JITTER * (crc32(entry.id.encode()) / 2**31 - 1)),
            y=100 - place(entry.carry_value),
            role="carried" if entry.id in carried else "held" if entry.authority.has_person else "agent",
        )
        for entry in entries
    ]


def bars(sessions: Sequence[SessionFigures], values: Sequence[float | None]) -> Bars:
    top, step = _rounded_up(max((value or 0 for value in values), default=0)), 100 / max(_FEWEST_BARS, len(sessions))
    return Bars(
        [
            Bar(session, value, round(step * at, 3), round(step * 0.78, 3), round(100 * (value or 0) / top, 2))
            for at, (session, value) in enumerate(zip(sessions, values, strict=True))
        ],
        top,
    )


def whiskers(difference: Difference) -> tuple[float, float, float]:
    """The interval's ends and its centre, on a scale with zero in the middle."""
    reach = max(abs(difference.low), abs(difference.high)) or 1
    low, high = (50 + 45 * end / reach for end in (difference.low, difference.high))
    return round(low, 1), round((low + high) / 2, 1), round(high, 1)


def spans(versions: Sequence[Entry], now: datetime) -> dict[str, tuple[float, float]]:
    """The start and length of the time for which each held. What still holds runs a little past the last change."""
    times = [time for entry in versions for time in (entry.valid_from, entry.valid_to) if time]
    if len(set(times)) < 2:
        return {}
    start, latest = min(times), max(times)
    whole = max(latest, min(now, latest + (latest - start) / 3)) - start
    found = {}
    for entry in (entry for entry in versions if entry.valid_from):
        began = 100 * ((entry.valid_from or start) - start) / whole
        ended = 100 * (entry.valid_to - start) / whole if entry.valid_to else 100
        length = max(_THINNEST, ended - began) if entry.valid_to or entry.status is Status.ACTIVE else _THINNEST
        found[entry.id] = round(min(began, 100 - _THINNEST), 1), round(length, 1)
    return found


def _rounded_up(value: float) -> float:
    if value <= 1:
        return 1
    unit = 10.0 ** math.floor(math.log10(value))
    return math.ceil(value / unit) * unit
