"""Compiles word lists into patterns."""

import re

from carryforward.text import WIDE

_WIDE = re.compile(f"[{WIDE}]")


def phrases(listing: str) -> re.Pattern[str]:
    """Matches any phrase of a comma-separated list in `folded` text, as whole words where the script has spaces.

    In a phrase, `*` stands for the rest of a word, and `^` for the start of the text.
    """
    spaced: list[str] = []
    unspaced: list[str] = []
    for phrase in filter(None, (" ".join(part.split()) for part in listing.split(","))):
        pattern = re.escape(phrase).replace(r"\*", r"\w{0,30}").replace(r"\^", "^")
        (unspaced if _WIDE.search(phrase) else spaced).append(pattern)
    words = [rf"(?<![a-z0-9_])(?:{'|'.join(spaced)})(?![a-z0-9_])"] if spaced else []
    return re.compile("|".join(words + unspaced))


def folded(text: str) -> str:
    """Lower case and without apostrophes, since people type don't, dont and don’t."""
    return text.casefold().replace("’", "").replace("'", "")
