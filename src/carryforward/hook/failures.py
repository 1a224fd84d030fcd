"""What makes two failures the same: their error lines, less paths, numbers and times."""

from __future__ import annotations

EDGE = 600  # the characters of an output's start and end that a transcript's call keeps


def signs(output: str) -> list[str]:
    return []
