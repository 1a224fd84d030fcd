"""What `carry search` prints, and a way there for its usual forms that loads no command-line library."""

from collections.abc import Sequence
from pathlib import Path

from carryforward.cli.output import say, say_json, warn
from carryforward.hook import disk
from carryforward.recall import quick
from carryforward.recall.fence import fenced
from carryforward.recall.index.filters import Filters
from carryforward.recall.search import Hit, render

_FILTERS = ("since", "until", "agent", "kind", "file")
_OPTIONS = {f"--{name}": name for name in (*_FILTERS, "limit", "project")} | {"-k": "limit"}
_MOST_DIGITS = 6


def show(hits: list[Hit], *, as_json: bool) -> None:
    if as_json:
        say_json(hits)
    elif hits:
        # Fenced, because an agent may be the one that runs this, and its transcript is read in turn.
        say(fenced(render(hits)))
    else:
        warn("Nothing matches.")


def answered(arguments: Sequence[str]) -> bool:
    """False, with nothing printed, where the full command has to run."""
    words: list[str] = []
    given: dict[str, str] = {}
    rest = iter(arguments)
    for argument in rest:
        if argument in _OPTIONS:
            given[_OPTIONS[argument]] = next(rest, "")
        elif not argument.startswith("-"):
            words.append(argument)
        elif argument != "--json":
            return False
    limit = given.get("limit", "10")
    if not (words and all(given.values()) and limit.isdecimal() and len(limit) < _MOST_DIGITS and int(limit)):
        return False
    filters = Filters.given(*(given.get(name) for name in _FILTERS))
    hits = quick.search(Path(disk.default_home()), given.get("project", Path()), " ".join(words), int(limit), filters)
    if hits is not None:
        show(hits, as_json="--json" in arguments)
    return hits is not None
