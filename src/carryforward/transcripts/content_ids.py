"""Ids made from content, for formats whose turns have none."""

from collections import Counter
from hashlib import blake2b

from carryforward.records.session import Act, Event
from carryforward.text import alphanumeric

# With this many letters and digits, the same words in another file are a copy and not a coincidence.
DISTINCTIVE = 80


def squashed(text: str) -> str:
    """The same however the text was wrapped or marked up."""
    return alphanumeric(text).casefold() or "".join(text.split())


def content_id(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode("utf-8", "replace"), digest_size=12).hexdigest()


def with_content_ids(events: list[Event], *, redraws: bool = False, salt: object = "") -> list[Event]:
    """Gives each event an id that a copy of it in another file shares.

    A long turn is known by its words and time. A short one, or a tool call, is known as well by the turn before it.
    With `redraws`, a turn that comes again in the same file is the screen being drawn again, and is left out.
    Sessions that differ in `salt` share no id.
    """
    keys = [squashed(f"{event.call.name} {event.call.command}" if event.call else event.words) for event in events]
    spoken = [event.act is Act.SAY for event in events]
    # Nothing comes before the first turn, so it is told apart by what follows.
    before = next((key for key, says in zip(keys, spoken, strict=True) if says and len(key) >= DISTINCTIVE), "")
    seen, since_turn = Counter[str](), Counter[str]()
    kept = []
    for event, key, says in zip(events, keys, spoken, strict=True):
        name = content_id(
            salt, event.speaker, event.act, key, event.time, "" if says and len(key) >= DISTINCTIVE else before
        )
        if says:
            since_turn.clear()
        else:
            since_turn[name] += 1
            name = content_id(name, since_turn[name])
        seen[name] += 1
        event.id = name if redraws or seen[name] == 1 else content_id(name, seen[name])
        if event.id != name or seen[name] == 1:
            kept.append(event)
        if says:
            before = event.id
    return kept
