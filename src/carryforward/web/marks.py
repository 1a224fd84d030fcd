"""Links to quoted words, and finds them again. An address has only their checksum, so no history keeps the words."""

import re
from urllib.parse import urlencode
from zlib import crc32

from carryforward.entries.entry import LOG, Entry, Ref
from carryforward.text import one_line, shorten
from carryforward.text.terms import terms

_MARK = re.compile(r"(\d{1,4})-([0-9a-f]{8})")
_SEARCHED = 60_000  # characters of a turn; no quote comes from further down
_LONGEST = 2000
_LEAD, _MOST_TRIED = 80, 100  # characters before a snippet's first match; matches
_CODE = re.compile(r"`([^`\n]{1,200})`")
_WORD = re.compile(r"(\w+)")
_REF = re.compile(r"(sessions/[\w.-]*\w(?:#L\d{1,12}(?:-L\d{1,12})?)?)")
Pieces = list[tuple[str, bool]]  # text, and whether it is marked


def address(ref: str, quote: str = "") -> str:
    """Within the page. Empty for a line of an agent's own memory, which has nothing more to open."""
    if not (parsed := Ref.parse(ref)):
        return f"/log?{urlencode({'only': ref.removeprefix(LOG)})}" if ref.startswith(LOG) else ""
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


def snippet(text: str, query: str, length: int) -> Pieces:
    """The stretch that has most of the query's words, with those marked."""
    wanted, text = set(terms(query)), one_line(text[:_SEARCHED])
    hits = [(word.start(), found) for word in _WORD.finditer(text) if (found := wanted.intersection(terms(word[0])))]

    def matched_from(start: int) -> int:
        return len({term for at, found in hits if start <= at < start + length - _LEAD for term in found})

    best = max((at for at, _ in hits[:_MOST_TRIED]), key=matched_from, default=0)
    start = max(0, min(best - _LEAD, len(text) - length))
    start = text.find(" ", start, best) + 1 or start if start else 0
    shown = ("…" if start else "") + shorten(text[start:], length)
    return [(piece, not wanted.isdisjoint(terms(piece))) for piece in _WORD.split(shown) if piece]


def code(text: str) -> Pieces:
    """Marks what stands between backticks. No other markup is read."""
    return _alternating(_CODE.split(text))


def refs(text: str) -> Pieces:
    return _alternating(_REF.split(text))


def _alternating(pieces: list[str]) -> Pieces:
    return [(piece, number % 2 == 1) for number, piece in enumerate(pieces)]


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
