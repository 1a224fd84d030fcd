"""Applies tombstones to one transcript, the same way as it comes in and as it is erased in the archive."""

from collections.abc import Sequence

from carryforward.privacy.scrubbing import Scrubber, hidden
from carryforward.privacy.tombstone import Tombstone
from carryforward.records.session import Event
from carryforward.store.rows import Transcript
from carryforward.transcripts.reading import Document


def is_barred(document: Document, stones: Sequence[Tombstone]) -> bool:
    """A fork of a forgotten session goes too, where its format does not allow the copied turns to go alone."""
    stones = [stone for stone in stones if stone.sessions]
    if any(map(Scrubber(stones).bars, (document.session.id, document.stem))):
        return True
    return not _has_a_record_a_line(document) and any(_copied(document, stone) for stone in stones)


def clean(document: Document, stones: Sequence[Tombstone]) -> None:
    """Its text. A later tombstone's phrases were taken from what the earlier ones had left, so their order counts."""
    if not any(_last_line(document, stone) for stone in stones):
        document.rewrite(Scrubber(stones).scrub(document.data))
        return
    for stone in stones:
        document.rewrite(cleaned(document, stone))


def cleaned(document: Document, stone: Tombstone) -> bytes:
    data, last = document.data, _last_line(document, stone)
    if last and stone.sessions:
        return document.without(_lines_of(_copied(document, stone), document.session.events))
    if last:
        local, end = Scrubber([stone], local=True), _end_of_line(data, last)
        # As it is erased, nothing has been added yet, and a large log need not be copied.
        data = local.scrub(data[:end]) + data[end:] if data[end:].strip() else local.scrub(data)
    return Scrubber([stone]).scrub(data)


def is_named(transcript: Transcript, stone: Tombstone) -> bool:
    """As one of the sessions that go whole."""
    return any(hidden(stone, name) in stone.sessions for name in (transcript.session_id, known_as(transcript)))


def known_as(transcript: Transcript) -> str:
    """An undated session's id may come from its file's name alone, which others have too. Its own name does not."""
    return transcript.session_id if transcript.started else transcript.name.partition("-r")[0]


def is_told_apart(event: Event) -> bool:
    """Without a time an event is known by its words alone, which another session may have too."""
    return event.time is not None


def _last_line(document: Document, stone: Tombstone) -> int:
    """Of the part that was there when the tombstone was made."""
    own = stone.within.get(hidden(stone, document.session.id), 0) if stone.within else 0
    return max([own, *(event.end_line for event in _copied(document, stone))])


def _end_of_line(data: bytes, line: int) -> int:
    end = -1
    for _ in range(line):
        if (end := data.find(b"\n", end + 1)) < 0:
            return len(data)
    return end


def _copied(document: Document, stone: Tombstone) -> list[Event]:
    known = set(stone.events)
    return [event for event in document.session.events if hidden(stone, event.id) in known] if known else []


def _lines_of(copied: list[Event], events: list[Event]) -> set[int]:
    """With the records between them, such as thinking, that are no event."""
    ids, first = {event.id for event in copied}, min(event.line for event in copied)
    own = [event for event in events if event.id not in ids]
    start = max((event.end_line for event in own if event.end_line < first), default=0) + 1
    return set(range(start, max(event.end_line for event in copied) + 1)) - {event.line for event in own}


def _has_a_record_a_line(document: Document) -> bool:
    lines = document.data.split(b"\n", 3)[:-1]
    return len(lines) > 1 and all(line[:1] == b"{" and line.rstrip()[-1:] == b"}" for line in lines if line.strip())
