"""What the journal keeps of cues: what each session was given, and the triggers that the person wrote."""

from carryforward.records.journal import Change


class Delivered(Change, kw_only=True, frozen=True):
    """A hook put these in a session. It holds no words, so nothing that is forgotten lives on here."""

    client: str
    session: str  # the agent's own id
    read: str  # brief, subagent, cue, retraction, pointer or note
    items: dict[str, tuple[int, ...]]  # each entry's id or episode's ref, and checksums of the triggers that fired


class TriggersEdited(Change, kw_only=True, frozen=True):
    """The person's own triggers for an entry. Each list that is given replaces the derived one."""

    target: str  # a statement's id
    bring_when: tuple[str, ...] | None = None
    do_not_bring_when: tuple[str, ...] | None = None
