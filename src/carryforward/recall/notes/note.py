"""A note, and what the journal keeps of notes and their outcomes."""

from msgspec import Struct

from carryforward.store.records import Change

BUDGET = 1900  # tokens, unless another is asked for
LEAST_BUDGET = 50
MOST_BUDGET = 8000  # that an agent or a client of the server may ask for


class Note(Struct, kw_only=True):
    id: str  # from the task and the text
    task: str
    budget: int
    text: str  # as injected
    sources: list[str] = []  # the files of the episodes used, best first
    refs: list[str] = []  # the spans that it cites, in its own order
    episode_tokens: int = 0  # the size of the episodes that it was cut from
    curator: str = ""
    # For each feature of the extractive curator, its sum over the lines chosen: what a reward is set against.
    features: dict[str, float] = {}
    messages: list[str] = []  # for the person: what was asked for and could not be used


class CuratorTrained(Change, kw_only=True, frozen=True):
    """These weights of the extractive curator won, and were put in use."""

    weights: dict[str, float]


class EpisodeRewarded(Change, kw_only=True, frozen=True):
    transcript: str  # its name
    reward: float
