"""A file of rules for agents, such as CLAUDE.md, AGENTS.md or Cursor's. Only `carry import` reads a file this way."""

import re
from collections.abc import Iterator

from carryforward.records.session import Session, Speaker
from carryforward.transcripts.plaintext import TextBlock, rows_of

NAME = "instructions"

# Writing a line in such a file is asking for it to be remembered, so each is handed on as that request.
# The blank lines keep the request's own words out of the entry.
REQUEST = "Remember this.\n\n\n- "
ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +(?:\[.\] )?")
FENCES = ("```", "~~~")
# Our own exported block and fence, and comments, each with what ends it.
SKIPPED = {"<!-- carryforward:begin": "carryforward:end", "<recalled-memory>": "</recalled-memory>", "<!--": "-->"}
# A table, a picture, markup, or another file pulled in.
NOT_PROSE = ("|", "![", "[![", "<", "@")
# Under a heading that begins so, an item means the opposite of what it says.
FORBIDDING = ("never", "don't", "don’t", "dont", "do not", "avoid", "forbidden", "prohibited", "anti-pattern", "禁止")
LONGEST_COMMAND = 200
# Depths that lie above those of list items, which are their indents.
HEADING, PARAGRAPH = -2, -1


def sniff(text: str) -> float:
    return 0


def read(text: str) -> Session:
    return Session(
        format=NAME, events=[where.event(Speaker.PERSON, text=REQUEST + rule) for where, rule in rules(text)]
    )


def rules(text: str) -> Iterator[tuple[TextBlock, str]]:
    """Each paragraph and list item, with the words that lead into it where it makes no sense without them."""
    rows = rows_of(text)
    leads: list[tuple[int, TextBlock, str]] = []  # each with its depth
    for block in _blocks(rows):
        first = block.rows[0].lstrip()
        item, code = ITEM.match(first), first.startswith(FENCES)
        words = " ".join(row.strip().lstrip("> ") for row in block.rows)[item.end() if item else 0 :]
        depth = len(block.rows[0]) - len(first) if item else HEADING if first.startswith("#") else PARAGRAPH
        if code:
            words = "; ".join(row.strip() for row in block.rows[1:-1] if row.strip())
            words = f"`{words}`" if leads and leads[-1][0] > HEADING and 0 < len(words) <= LONGEST_COMMAND else ""
        else:
            leads = [lead for lead in leads if lead[0] < depth]
        bare = words.strip("#*_ ")
        if depth == HEADING:
            if bare.casefold().lstrip("❌🚫⛔ ").startswith(FORBIDDING):
                leads.append((depth, block, f"{bare.rstrip(':')}:"))
        elif bare.endswith((":", "：")):
            leads.append((depth, block, words))
        elif any(map(str.isalpha, words)) and not (first.startswith(NOT_PROSE) and not item):
            used = leads if item or code else []
            start = used[0][1].line if used else block.line
            yield TextBlock(start, rows[start - 1 : block.end_line]), " ".join([*(lead[2] for lead in used), words])


def front_matter(text: str) -> list[str]:
    rows = rows_of(text)
    return rows[: rows.index("---", 1) + 1] if rows[0] == "---" and "---" in rows[1:] else []


def _blocks(rows: list[str]) -> Iterator[TextBlock]:
    at = len(front_matter("\n".join(rows)))
    while at < len(rows):
        start, first = at, rows[at].strip()
        closing = next((end for opening, end in SKIPPED.items() if first.startswith(opening)), "")
        if closing:
            at = next((row for row in range(at, len(rows)) if closing in rows[row]), len(rows)) + 1
            continue
        at += 1
        if first.startswith(FENCES):
            at = next((row for row in range(at, len(rows)) if rows[row].strip().startswith(first[:3])), len(rows)) + 1
        elif first and not first.startswith("#"):
            while at < len(rows) and not _begins_a_block(rows[at].strip()):
                at += 1
        underlined = at < len(rows) and at == start + 1 and rows[at].startswith(("===", "---"))
        if first and not underlined:
            yield TextBlock(start + 1, rows[start:at])


def _begins_a_block(row: str) -> bool:
    return not row or bool(ITEM.match(row)) or row.startswith(("#", "===", "---", *FENCES, *NOT_PROSE))
