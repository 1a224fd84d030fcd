"""Marks injected text as recalled memory. Readers strip the fence, so our own words are never evidence."""

import re

from carryforward.hook.wording import TAG, fence

_TAG_START = re.compile(rf"(?:<|&lt;)(?=\s{{0,8}}/?\s{{0,8}}{TAG})", re.IGNORECASE)
# The wrappers that clients put around what a hook injects.
_WRAPPER_END = re.compile(r"<(?=/(?:system-reminder|hook_context))", re.IGNORECASE)


def defused(text: str) -> str:
    """With nothing left that could close the fence or open another."""
    return _WRAPPER_END.sub("‹", _TAG_START.sub("‹", text))


def fenced(text: str) -> str:
    return fence(defused(text))


def unfenced(text: str) -> str:
    """What `fenced` wrapped, so that several reads can share one fence."""
    return text.removeprefix(f"<{TAG}>\n").removesuffix(f"\n</{TAG}>")
