"""The opt-in control: chance gives some sessions nothing, so that the others have something to be compared with."""

from __future__ import annotations

import os
import time

from carryforward.hook import log

NOTICE = "a control session, so nothing is carried"
_SIDES = 2**32


def withholds(share: float, history: log.Log) -> bool:
    """A session draws once, before it has been given anything, and keeps its side whatever the setting becomes."""
    if drawn := history.last(log.DRAWN):
        return drawn["withheld"]
    if not share or history.last(log.INJECTED):
        return False
    withheld = _draw() < share
    history.put({"read": log.DRAWN, "time": time.time(), "withheld": withheld})
    return withheld


def _draw() -> float:
    """From 0 to 1. `random` would take longer to import."""
    return int.from_bytes(os.urandom(4)) / _SIDES
