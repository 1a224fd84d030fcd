"""The Markdown that Cursor's "Export Chat" writes."""

import re
from datetime import datetime
from itertools import pairwise

from carryforward.records.session import Event, Session
from carryforward.transcripts.content_ids import with_content_ids
from carryforward.transcripts.jsontext import HEAD
from carryforward.transcripts.plaintext import TextBlock, agent_says, plain, prompt_events, rows_of
from carryforward.transcripts.times import parse_time

NAME = "cursor-export"

SIGNATURE = re.compile(r"\s*(?:# [^\n]{0,500}\s{1,10})?_Exported on ([^\n]{1,80}) from Cursor\b")
HEADERS = ("**User**", "**Cursor**")
RULE = "---"
# The date is written in the way of the person's locale.
DATE = re.compile(r"(\d{1,4})[/.-] ?(\d\d?)[/.-] ?(\d{1,4})")
CLOCK = re.compile(r"(\d\d?)(:\d\d:\d\d)(?: GMT([+-])(\d\d?)(?::(\d\d))?)?")


def sniff(text: str) -> float:
    return 0.9 if SIGNATURE.match(plain(text[:HEAD])) else 0


def read(text: str) -> Session:
    whole = TextBlock(1, rows_of(text))
    said = [(at, row) for at, row in enumerate(whole.rows) if row]
    starts = [at for (_, above), (at, row) in pairwise(said) if above == RULE and row in HEADERS]
    events: list[Event] = []
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        turn = whole.part(start + 1, end).trimmed(("", RULE))
        events += (prompt_events if whole.rows[start] == HEADERS[0] else agent_says)(turn, turn.text)
    signature = SIGNATURE.match(plain(text[:HEAD]))
    return Session(format=NAME, events=with_content_ids(events), started=_exported(signature[1]) if signature else None)


def _exported(when: str) -> datetime | None:
    """The time of the export, which is the only one in the file. None where day and month cannot be told apart."""
    if not (date := DATE.search(when)):
        return None
    first, second, last = map(int, date.groups())
    if first > 31:
        year, month, day = first, second, last
    elif first == second or max(first, second) > 12:
        year, month, day = last, min(first, second), max(first, second)
    else:
        return None
    clock = CLOCK.search(when)
    zone = f"{clock[3]}{clock[4]:0>2}:{clock[5] or '00'}" if clock and clock[3] else ""
    return parse_time(f"{year}-{month:02}-{day:02}" + (f"T{clock[1]:0>2}{clock[2]}{zone}" if clock else ""))
