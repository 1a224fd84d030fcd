"""Which tasks are held back from training, and whether a result on them is more than luck."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Literal

from msgspec import Struct

from carryforward.text import fingerprint, squash

FEWEST_TASKS = 8  # on each side of the split
_HELD_BACK = 0.35
_SURE = 1.9  # standard errors: one time in twenty by luck with the fewest tasks, and less often with more


class Comparison(Struct, kw_only=True):
    """How the old curator and the new one did on the held-back tasks."""

    measure: Literal["correlation", "reward"]  # of a note's score with its reward, or the executor's mean reward
    tasks: int  # trained on
    held_back: int
    before: float
    after: float
    won: bool


def is_held_back(task: str) -> bool:
    """By the task's words alone, so that no later run trains on a task that judged an earlier one."""
    return int(fingerprint(squash(task), length=4), 16) < _HELD_BACK * 16**4


def wins(gains: Sequence[float]) -> bool:
    """Takes one gain for each task."""
    return len(gains) >= FEWEST_TASKS and fmean(gains) > _SURE * stdev(gains) / math.sqrt(len(gains)) + 1e-9


def of_rewards(tasks: int, before: Sequence[float], after: Sequence[float]) -> Comparison:
    won = wins([new - old for old, new in zip(before, after, strict=True)])
    return Comparison(
        measure="reward", tasks=tasks, held_back=len(before), before=fmean(before), after=fmean(after), won=won
    )
