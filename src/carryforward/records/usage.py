"""What the journal keeps of what the memory cost."""

from carryforward.records.journal import Change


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
