"""Take secrets and inline attachments out of text, leaving its lines and its JSON intact.

Every ingested byte passes through here. So one Aho-Corasick pass finds the literal anchors of all rules at once,
and a rule's pattern runs only where one of its anchors stands. The work is done on UTF-8 bytes because lowering
their case, unlike a string's, moves no offset.
"""

from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from carryforward.gate.secret_patterns import RULES

# Start, end, and the rule's place in RULES.
_Find = tuple[int, int, int]


def redact(text: str) -> str:
    """Replace each secret with `[redacted:kind]`.

    `text` may be prose or JSON at any depth of escaping. Newlines are kept and a second pass changes nothing.
    No line's result depends on a later line, so a transcript that grows keeps its redacted lines.
    """
    data = text.encode("utf-8", "surrogatepass")
    pieces: list[bytes] = []
    done = 0
    for start, end, place in sorted(_find(data), key=lambda find: (find[0], find[2])):
        # Finds that overlap become one, named after the first and most specific.
        if start >= done:
            pieces += data[done:start], f"[redacted:{RULES[place].kind}]".encode()
        done = max(done, end)
    if not pieces:
        return text
    return b"".join([*pieces, data[done:]]).decode("utf-8", "surrogatepass")


def _find(data: bytes) -> Iterator[_Find]:
    automaton, places = _anchors()
    # A rule never rereads what it has matched, even if it let that stand: this keeps a hostile line linear.
    read_to = [0] * len(RULES)
    for anchor, at, _ in automaton.find_matches_as_indexes(data.lower(), overlapping=True):
        place = places[anchor]
        if at < read_to[place]:
            continue
        rule = RULES[place]
        match = rule.pattern.match(data, at)
        while match:
            read_to[place] = match.end()
            if rule.is_secret is None or rule.is_secret(match):
                yield *match.span("secret"), place
            match = rule.more.match(data, match.end()) if rule.more else None


@cache
def _anchors() -> tuple[BytesAhoCorasick, list[int]]:
    """The searcher for all anchors, and for each anchor the place of its rule."""
    pairs = [(anchor.lower().encode(), place) for place, rule in enumerate(RULES) for anchor in rule.anchors]
    automaton = BytesAhoCorasick([anchor for anchor, _ in pairs], implementation=Implementation.DFA)
    return automaton, [place for _, place in pairs]
