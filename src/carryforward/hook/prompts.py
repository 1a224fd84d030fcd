"""The part of a prompt that cues are matched against."""

from carryforward.own_words import typed_text

# What a prompt is about shows at its ends. The middle of a long one is a paste.
_HEAD, _TAIL = 1500, 500


def typed(prompt: str) -> str:
    """Empty for a prompt that a machine made."""
    text = typed_text(prompt)
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]} {text[-_TAIL:]}"
