"""Marks injected text as recalled memory. Readers strip the fence, so our own words are never evidence."""

import re

TAG = "recalled-memory"
_TAG_START = re.compile(rf"(?:<|&lt;)(?=\s{{0,8}}/?\s{{0,8}}{TAG})", re.IGNORECASE)


def fenced(text: str) -> str:
    """Nothing in the text can close the fence or open another."""
    return f"<{TAG}>\n{_TAG_START.sub('‹', text)}\n</{TAG}>"
