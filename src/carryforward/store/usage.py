"""What the journal keeps of what sessions were given, how it did, and what it cost."""

from typing import Annotated

from msgspec import Meta, Struct

from carryforward.store.records import Change


class Injected(Change, kw_only=True, frozen=True):
    """A hook added this many tokens to a session."""

    session: str  # the agent's own id
    tokens: int


class Drawn(Change, kw_only=True, frozen=True):
    """Chance put a session on one side of the control."""

    session: str
    withheld: bool


class ModelUsed(Change, kw_only=True, frozen=True):
    """One call to a model."""

    input_tokens: int
    output_tokens: int


class Delivered(Change, kw_only=True, frozen=True):
    """A hook put these in a session. It holds no words, so nothing that is forgotten lives on here."""

    client: str
    session: str  # the agent's own id
    read: str  # brief, subagent, cue, retraction, pointer or note
    items: dict[str, tuple[int, ...]]  # each entry's id or episode's ref, and checksums of the triggers that fired


class NoteDelivered(Change, kw_only=True, frozen=True):
    """It holds refs and not the note's words, so that what is forgotten does not live on here."""

    note: str
    task: str
    budget: int
    curator: str
    refs: tuple[str, ...]
    features: dict[str, float]


class NoteRewarded(Change, kw_only=True, frozen=True):
    note: str
    reward: float


_MILLION = 1_000_000


Price = Annotated[float, Meta(ge=0, le=_MILLION)]


class MetricsSettings(Struct, forbid_unknown_fields=True):
    control: Annotated[float, Meta(ge=0, le=0.5)] = 0.0  # the share of sessions that are given nothing
    input_price: Price | None = None  # of a million tokens
    output_price: Price | None = None
    window: Annotated[int, Meta(ge=1)] = 200_000  # unused, but a stored config.toml may have it
