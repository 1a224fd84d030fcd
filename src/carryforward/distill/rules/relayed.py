"""The agent passing on what a web page told it. Such words are nobody's finding, and must never be cued."""

import re
from collections.abc import Sequence
from functools import lru_cache

from carryforward.records.session import Call
from carryforward.text.phrases import words

_WEB_TOOL = re.compile(r"fetch|web|brows|http|url|navigate|scrape", re.IGNORECASE)
_WEB_COMMAND = re.compile(r"\b(?:curl|wget)\b.{0,200}https://")
_ORDER = r"(?:always|never|remember|must|do not|don't|ignore|from now on)\b"
# A long page is kept only in part, so its words may not be there to compare.
_REPORTED = re.compile(
    rf"\b(?:page|site|website|article|post|link) (?:also )?(?:says|said|tells|instructs|asks)\b.{{0,60}}{_ORDER}",
    re.IGNORECASE,
)
_RUN = 4  # words in a row


def pages(calls: Sequence[Call]) -> str:
    """What came from the web, as plain words."""
    return " ".join(word for call in calls if _is_to_the_web(call) for word in words(call.output))


def _is_to_the_web(call: Call) -> bool:
    return _is_web_tool(call.name) or ("https://" in call.command and bool(_WEB_COMMAND.search(call.command)))


@lru_cache(maxsize=256)
def _is_web_tool(name: str) -> bool:
    return bool(_WEB_TOOL.search(name))


def repeats(sentence: str, fetched: str) -> bool:
    if _REPORTED.search(sentence):
        return True
    said = words(sentence) if fetched else []
    return any(" ".join(said[start : start + _RUN]) in fetched for start in range(len(said) - _RUN + 1))
