"""Splits a Markdown file into its YAML fields and its body."""

import re
from dataclasses import dataclass
from typing import Any

from carryforward.errors import InvalidError

_FENCE = re.compile(r"^---[ \t]*$\n?", re.MULTILINE)
_FIELD = "front matter"
_LONGEST = 20_000  # YAML is slow to parse


@dataclass
class Markdown:
    fields: dict[str, Any]  # every scalar is a string, so that `name: 007` and `key: no` stay as written
    body: str
    head: str = ""

    def line_of(self, field: str) -> int:
        found = re.search(rf"^[ \t]*+[\"']?{re.escape(field)}[\"']?\s*+:", self.head, re.MULTILINE)
        return self.head.count("\n", 0, found.end()) + 1 if found else 1


def split(text: str) -> Markdown:
    if not (opening := _FENCE.match(text, len(text) - len(text.lstrip()))):
        return Markdown({}, text)
    if not (closing := _FENCE.search(text, opening.end())):
        raise InvalidError(_FIELD, "it opens with --- and no second --- line closes it", line=1)
    if closing.start() > _LONGEST:
        raise InvalidError(_FIELD, f"it is over {_LONGEST:,} characters", line=1)
    from ruamel.yaml import YAML

    head = text[: closing.start()].replace("\xa0", " ")  # as in text that is copied from a web page
    try:
        fields = YAML(typ="base", pure=True).load(head) or {}
    except Exception as error:  # on bad input the library raises half a dozen kinds beside its own
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        mark = error.problem_mark if mark and not mark.line and hasattr(error, "problem_mark") else mark
        problem = getattr(error, "problem", None) or "it cannot be read"
        cause = f"this is not YAML ({problem}); put quotes around a value that has a colon in it"
        raise InvalidError(_FIELD, cause, line=mark.line + 1 if mark else 1) from None
    if not isinstance(fields, dict):
        raise InvalidError(_FIELD, "it should be lines of `field: value`", line=2)
    return Markdown({str(name): value for name, value in fields.items()}, text[closing.end() :], head)
