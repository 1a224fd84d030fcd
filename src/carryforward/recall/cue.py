"""A cue: the few entries that fit one prompt and are not in the brief."""

from msgspec import Struct

from carryforward.records.entry import Entry


class Cue(Struct):
    text: str  # as injected; empty where nothing fits
    items: list[Entry]  # best first
