"""Text copied from a terminal: cuts it into blocks, and undoes the wrapping."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from statistics import quantiles
from unicodedata import east_asian_width

from carryforward.transcripts.plaintext import TextBlock, rows_of


class BlockKind(Enum):
    PROMPT = auto()
    REPLY = auto()  # prose or a tool call
    BOX = auto()
    OTHER = auto()  # thinking, notices, the shell around the agent


# How each kind of block begins, at the left edge of the screen.
OPENING = re.compile(
    r"(?P<PROMPT>[>❯] {1,2}\S)|(?P<REPLY>[⏺●✦]\ufe0f? )|(?P<BOX> ?╭)"
    r"|(?P<OTHER>[✻✽✶✳✢∴ℹ✕] | ?※ |! \S|[─=]{20}| ?[▐▝█░]{2}|Total cost:|(?:Pre|Post)ToolUse:"
    r"|[·*] \w{1,30}… \(|[\w.-]{1,40}@[\w.-]{1,60}[ :][^ ]{0,100} ?[$%] )"
)
RESULT = "⎿"
STATUS = "    Cost: $"  # drawn at the right edge, beside a reply's first row
FENCE = "```"
# Rows that begin something new even after a full row: list items, headings, tables, code.
NEW_ROW = re.compile(r"[-*•+☐☒◻◼✅❌>] |\d{1,3}[.)] |#{1,6} |[|│┌├└⏺●⎿]|```")
NARROWEST = 30
# Clients wrap a little short of the edge, and by a different margin for each kind of block.
MARGIN = 8


def blocks(text: str) -> Iterator[tuple[BlockKind, TextBlock]]:
    rows = [_without_status(row) for row in rows_of(text)]
    kind, start, fenced = BlockKind.OTHER, 0, False
    for at, row in enumerate(rows):
        if opening := OPENING.match(row):
            found = BlockKind[str(opening.lastgroup)]
            if kind is BlockKind.REPLY and found is BlockKind.PROMPT and _is_quotation(rows, at, fenced):
                continue
            yield kind, TextBlock(start + 1, rows[start:at]).trimmed()
            kind, start, fenced = found, at, False
        elif row.startswith(FENCE):
            fenced = not fenced
    yield kind, TextBlock(start + 1, rows[start:]).trimmed()


def _without_status(row: str) -> str:
    left, status, _ = row.rpartition(STATUS)
    return left.rstrip() if status else row


def _is_quotation(rows: list[str], at: int, fenced: bool) -> bool:
    """Whether a "> " row is Markdown in a reply that is not indented. A prompt has a blank row or a result above."""
    above = rows[at - 1]
    if above.startswith(">") or (above.endswith((":", ":**")) and not above.startswith(" ")):
        return True
    following = (row for row in rows[at + 1 : at + 50] if row.startswith((FENCE, "⏺", "●")))
    return fenced and next(following, "") == FENCE


def split_result(block: TextBlock) -> tuple[TextBlock, TextBlock]:
    """A block's own text, and the results that hang under it."""
    for at, row in enumerate(block.rows[1:], 1):
        if row.startswith(("  ⏺", "  ●")):
            break  # a pasted screen, whose results are part of the paste
        if row.lstrip().startswith(RESULT):
            return block.part(0, at).trimmed(), block.part(at)
    return block, block.part(0, 0)


def indented_part(block: TextBlock) -> TextBlock:
    """Where further rows are indented, a paragraph at the left edge is not the block's: the client has exited."""
    further = [at for at, row in enumerate(block.rows) if at and row]
    edge = next((at for at in further if block.rows[at][0] != " "), None)
    if edge is None or edge == further[0] or block.rows[edge - 1] or block.rows[further[0]][2:3] in ("-", " "):
        return block
    return block.part(0, edge).trimmed()


def unboxed(rows: list[str]) -> list[str]:
    inside = (row.strip() for row in rows if not row.lstrip().startswith(("╭", "╰")))
    return [row.removeprefix("│").removesuffix("│").rstrip() for row in inside]


def columns(row: str) -> int:
    return len(row) if row.isascii() else sum(2 if east_asian_width(char) in "WF" else 1 for char in row)


def screen_width(passages: list[TextBlock]) -> int:
    """The column at which most of these passages were wrapped."""
    widest = [max(map(columns, passage.rows)) for passage in passages if len(passage.rows) > 1]
    return max(int(quantiles(widest, n=4)[-1]) if len(widest) > 3 else max(widest, default=0), 2 * NARROWEST)


def unwrapped(rows: list[str], width: int) -> str:
    """The rows as paragraphs: a row goes on where the one above had no room for its first word."""
    own_width = max(map(columns, rows), default=0)
    indent = min((len(row) - len(row.lstrip()) for row in rows if row), default=0)
    pieces: list[str] = []
    above, fenced = "", False
    for row in rows:
        words = row.lstrip()
        if above and words and not fenced and not NEW_ROW.match(words) and _ran_out(above, words, width, own_width):
            pieces += ["" if columns(above[-1] + words[0]) == 4 else " ", words]
        else:
            pieces += ["\n", row[indent:]]
        fenced ^= words.startswith(FENCE)
        above = row
    return "".join(pieces).strip()


def _ran_out(above: str, words: str, width: int, own_width: int) -> bool:
    used = columns(above)
    needed = used + 1 + (2 if columns(words[0]) == 2 else columns(words.partition(" ")[0])) + MARGIN
    if needed > width and used <= width + MARGIN:
        return True
    # The window may have been resized, so in the middle of a sentence the block's own width will do.
    mid_sentence = above[-1] not in ".:;!?" and (words[0].islower() or used >= 2 * NARROWEST)
    return mid_sentence and needed > own_width >= NARROWEST
