"""Take secrets and inline attachments out of text, leaving its lines and its JSON intact.

Every ingested byte passes through here. So one Aho-Corasick pass finds the literal anchors of all rules at once,
and a rule's pattern runs only where one of its anchors stands. The work is done on UTF-8 bytes, as files hold them.
"""

from collections.abc import Callable, Iterator
from functools import cache

from carryforward.privacy.redaction.secret_patterns import BLOB_KINDS, RULES
from carryforward.text import automaton

# Start, end, and the rule's place in RULES.
_Find = tuple[int, int, int]
_Stretch = tuple[int, int]
# Anchors are sought a window at a time to bound memory. Windows overlap by more than the longest anchor.
_WINDOW = 1 << 18
_OVERLAP = 64
# Taking one secret out can bare another that touched it, so a line that held one is read again.
_PASSES = 4


def redact(text: str) -> str:
    """Replace each secret with `[redacted:kind]`.

    `text` may be prose or JSON at any depth of escaping. Newlines are kept and a second pass changes nothing.
    No line's result depends on a later line, so a transcript that grows keeps its redacted lines.
    """
    clean = redact_bytes(data := text.encode("utf-8", "surrogatepass"))
    return text if clean is data else clean.decode("utf-8", "surrogatepass")


def redact_bytes(data: bytes) -> bytes:
    """The same for UTF-8."""
    stretches = [(0, len(data))]
    for _ in range(_PASSES):
        if finds := sorted(_find(data, stretches), key=lambda find: (find[0], find[2])):
            data, places = _replace(data, finds)
        if not finds or not (stretches := _lines_at(data, places)):
            break
    return data


def _replace(data: bytes, finds: list[_Find]) -> tuple[bytes, list[int]]:
    """The new text, and where in it secrets stood."""
    pieces: list[bytes | memoryview] = []
    view, done, size, places = memoryview(data), 0, 0, []
    for start, end, place in finds:
        kind = RULES[place].kind
        # Finds that overlap become one, named after the first and most specific.
        if start >= done:
            pieces += view[done:start], (mark := f"[redacted:{kind}]".encode())
            size += start - done + len(mark)
        if kind not in BLOB_KINDS:
            places.append(size)
        done = max(done, end)
    return b"".join([*pieces, view[done:]]), places


def _lines_at(data: bytes, places: list[int]) -> list[_Stretch]:
    lines: list[_Stretch] = []
    for place in places:
        if not lines or place > lines[-1][1]:
            lines.append((data.rfind(b"\n", 0, place) + 1, data.find(b"\n", place) % (len(data) + 1)))
    return lines


def _find(data: bytes, stretches: list[_Stretch]) -> Iterator[_Find]:
    # A rule never rereads what it has matched, even if it let that stand: this keeps a hostile line linear.
    read_to = [0] * len(RULES)
    for at, place in _anchors_in(data, stretches):
        if at < read_to[place]:
            continue
        rule = RULES[place]
        match = rule.pattern.match(data, at)
        while match:
            read_to[place] = match.end()
            if rule.is_secret is None or rule.is_secret(match) or _is_cut_off(data, match.end()):
                for start, end in rule.read(match) if rule.read else [match.span("secret")]:
                    yield start, end, place
            match = rule.more.match(data, match.end()) if rule.more else None


def _is_cut_off(data: bytes, end: int) -> bool:
    """Whether a half-written JSON line stops here. Too little of a value is left to judge it, so it goes."""
    return end == len(data) and data.startswith(b'{"', data.rfind(b"\n") + 1) and not data.endswith((b"]", b"}"))


def _anchors_in(data: bytes, stretches: list[_Stretch]) -> Iterator[tuple[int, int]]:
    """Where each anchor starts, and the place of its rule."""
    find, places = _searcher()
    view = memoryview(data)
    for start, end in stretches:
        for offset in range(start, end, _WINDOW):
            window = view[offset : min(end, offset + _WINDOW + _OVERLAP)]
            yield from [(offset + at, places[anchor]) for anchor, at, _ in find(window) if at < _WINDOW]


@cache
def _searcher() -> tuple[Callable[[memoryview], automaton.Found], list[int]]:
    """The searcher for all anchors, and for each anchor the place of its rule."""
    pairs = [(anchor.encode(), place) for place, rule in enumerate(RULES) for anchor in rule.anchors]
    return automaton.of([anchor for anchor, _ in pairs], for_long_texts=True), [place for _, place in pairs]
