"""The agent passing on what a web page told it. Such words are nobody's finding, and must never be cued."""

import re
from collections.abc import Sequence

from carryforward.distill.screening import Screen
from carryforward.distill.word_lists import words
from carryforward.records.session import Call

_WEB_TOOL = re.compile(r"fetch|web|brows|http|url|navigate|scrape", re.IGNORECASE)
_WEB_COMMAND = re.compile(r"\b(?:curl|wget)\b.{0,200}https://")
_ORDER = r"(?:always|never|remember|must|do not|don't|ignore|from now on)\b"
# A long page is kept only in part, so its words may not be there to compare.
_REPORTED = re.compile(
    rf"\b(?:page|site|website|article|post|link) (?:also )?(?:says|said|tells|instructs|asks)\b.{{0,60}}{_ORDER}",
    re.IGNORECASE,
)
_SCREEN = Screen([_REPORTED])
_RUN = 4  # words in a row


def pages(calls: Sequence[Call]) -> str:
    """What came from the web, as plain words."""
    fetched = [call for call in calls if _WEB_TOOL.search(call.name) or _WEB_COMMAND.search(call.command)]
    return " ".join(word for call in fetched for word in words(call.output))


def repeats(sentence: str, fetched: str) -> bool:
    said = words(sentence) if fetched else []
    runs = (" ".join(said[start : start + _RUN]) for start in range(len(said) - _RUN + 1))
    return bool(_SCREEN.possible(sentence) and _REPORTED.search(sentence)) or any(run in fetched for run in runs)
