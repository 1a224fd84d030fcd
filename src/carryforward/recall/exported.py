"""The lines of the block that `carry export --agents-md` writes."""

import re

from carryforward.text import one_line

# Earlier releases ended each line with its date, its ref and perhaps a mark.
_CITATION = re.compile(r" \((?:[\d-]{10}, )?(?:sessions|log)/[^\s()]+\)(?: \[[^\]]*\])?$")


def line(text: str) -> str:
    return f"- {defused(one_line(text))}"


def defused(text: str) -> str:
    """With nothing left that could end the block."""
    return text.replace("<!--", "‹!--")


def lines_in(block: str) -> list[str]:
    return [_CITATION.sub("", row) for row in block.splitlines() if row.strip() and not row.startswith("#")]
