"""The trained weights: three logistic models, each a table from a signal's name to its weight."""

import math
from collections.abc import Mapping
from itertools import repeat
from operator import mul
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct


class Linear(Struct, forbid_unknown_fields=True):
    bias: float = 0.0
    weights: dict[str, float] = {}

    def log_odds(self, signals: Mapping[str, float]) -> float:
        return self.bias + float(sum(map(mul, map(self.weights.get, signals, repeat(0.0)), signals.values())))


class Weights(Struct, kw_only=True):
    same: Linear  # two statements make the same point
    report: Linear  # a sentence of the agent's outlives its task
    said: Linear  # a sentence that the person said or accepted outlives its task

    @classmethod
    def parse(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-(log_odds if -30 < log_odds < 30 else math.copysign(30, log_odds))))


def log_odds(probability: float) -> float:
    bounded = max(0.001, min(0.999, probability))
    return math.log(bounded / (1 - bounded))


SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


def shipped() -> Weights:
    return Weights.parse(SHIPPED_WEIGHTS.read_text(encoding="utf-8"))
