"""The trained weights."""

from typing import Self

import msgspec
from msgspec import Struct


class Weights(Struct):
    cues: dict[str, float]

    @classmethod
    def parse(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)
