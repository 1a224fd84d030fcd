"""Compile patterns whose possessive groups, such as `(?:ab|c)++`, match alike on every Python 3.11."""

import re

_END_OF_POSSESSIVE_GROUP = re.compile(rb"(?<!\\)\)(?=(?:[+*?]|\{[\d,]+\})\+)")


def compile_pattern(pattern: bytes, flags: int = 0) -> re.Pattern[bytes]:
    """Like `re.compile`.

    Early 3.11 releases keep what a group's last, failed repetition had read, such as half an escape. A final
    alternative that never matches makes them step back.
    """
    return re.compile(_END_OF_POSSESSIVE_GROUP.sub(b"|(?!))", pattern), flags)
