"""Links to quoted words, and finds them again. An address has only their checksum, so no history keeps the words."""

import re
from urllib.parse import urlencode
from zlib import crc32

from carryforward.entries.entry import Entry, Ref
from carryforward.text.terms import terms

_MARK = re.compile(r"(\d{1,4})-([0-9a-f]{8})")
_SEARCHED = 60_000  # characters of a turn; no quote comes from further down
_LONGEST = 2000
_CODE = re.compile(r"`([^`\n]{1,200})`")
_WORD = re.compile(r"(\w+)")
_REF = re.compile(r"(sessions/[\w.-]*\w(?:#L\d{1,12}(?:-L\d{1,12})?)?)")
Pieces = list[tuple[str, bool]]  # text, and whether it is marked


def address(ref: str, quote: str = "") -> str:
    """Within the page. What was written by hand has the log for its source."""
    if not (parsed := Ref.parse(ref)):
        return "/log"
    words = quote[:_LONGEST]
    query = {"line": parsed.first, "to": parsed.last, "words": f"{len(words)}-{_checksum(words):08x}" if words else ""}
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/sessions/{parsed.name}" + (f"?{given}#cited" if parsed.first else "")


def conversation(entry: Entry) -> str:
    """Where it was said, even if it has been rewritten since; or else its own page."""
    span = next((span for span in entry.provenance if Ref.parse(span.ref)), None)
    return address(span.ref, span.quote) if span else f"/entries/{entry.id}"


def find(text: str, mark: str) -> Pieces | None:
    """The text around the words that `address` marked, if it has them."""
    if not (parts := _MARK.fullmatch(mark)):
        return None
    length, wanted = int(parts[1]), int(parts[2], 16)
    starts = range(min(len(text) - length + 1, _SEARCHED))
    start = next((at for at in starts if _checksum(text[at : at + length]) == wanted), None)
    if start is None:
        return None
    return [(text[:start], False), (text[start : start + length], True), (text[start + length :], False)]


def matches(text: str, query: str) -> Pieces:
    wanted = set(terms(query))
    return [(piece, not wanted.isdisjoint(terms(piece))) for piece in _WORD.split(text) if piece]


def code(text: str) -> Pieces:
    """Marks what stands between backticks. No other markup is read."""
    return _alternating(_CODE.split(text))


def refs(text: str) -> Pieces:
    return _alternating(_REF.split(text))


def _alternating(pieces: list[str]) -> Pieces:
    return [(piece, number % 2 == 1) for number, piece in enumerate(pieces)]


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
