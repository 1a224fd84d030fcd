"""What the person typed in a prompt, apart from what a client or another agent put there."""

from __future__ import annotations

import re

# What a prompt is about shows at its ends. The middle of a long one is a paste.
_HEAD, _TAIL = 1500, 500
# Clients' wrappers have compound names, such as <task-notification> and <hook_context>; <div> is the person's.
_WRAPPER = re.compile(r"<([a-z]{2,20}[-_][\w-]{2,40}|skill)(?:\s[^<>]{0,500})?>")
_TYPED_TAGS = ("command-args", "user_query")
_MOST_WRAPPERS = 50


def typed(prompt: str, machine_openings: list[str]) -> str:
    """Empty for a prompt that a machine made."""
    if prompt.lstrip().startswith(tuple(machine_openings)):
        return ""
    pieces, at = [], 0
    for _ in range(_MOST_WRAPPERS):
        if not (wrapper := _WRAPPER.search(prompt, at)):
            break
        closing = f"</{wrapper[1]}>"
        end = prompt.find(closing, wrapper.end())
        pieces.append(prompt[at : wrapper.end() if end < 0 else wrapper.start()])
        if wrapper[1] in _TYPED_TAGS and end >= 0:
            pieces.append(prompt[wrapper.end() : end])
        at = wrapper.end() if end < 0 else end + len(closing)
    text = " ".join([*pieces, prompt[at:]]).strip()
    if text.startswith(tuple(machine_openings)):
        return ""
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]} {text[-_TAIL:]}"
