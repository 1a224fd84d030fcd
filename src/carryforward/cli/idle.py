"""`carry ingest` with nothing new: says what `rehearsal` found that it would, and loads no library."""

from __future__ import annotations

import os
import sys
import time

from carryforward import watchlist
from carryforward.cli import output
from carryforward.hook import disk
from carryforward.text import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

# Ours, git's, and those by which libraries find the person's folders.
_VARIABLES = ("CARRY_", "GIT_", "XDG_", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PATH")


def record_file(paths: Iterable[str | Path], project: str | None) -> str:
    """One for each way of asking. Raises OSError where the current folder is gone."""
    named = [os.path.realpath(os.path.expanduser(path)) for path in paths]
    variables = sorted(pair for pair in os.environ.items() if pair[0].startswith(_VARIABLES))
    name = fingerprint(repr((named, project, os.getcwd(), variables, sys.prefix)), length=32)
    return os.path.join(disk.default_home(), disk.IDLE, name)


def answered(arguments: Sequence[str]) -> int | None:
    """The exit status. None, with nothing printed, where the full command has to run."""
    paths, project, as_json = [], None, False
    rest = iter(arguments)
    for argument in rest:
        if argument == "--json":
            as_json = True
        elif argument == "--project":
            project = next(rest, "")  # no record has an empty name
        elif argument.startswith("--project="):
            project = argument.partition("=")[2]
        elif argument.startswith("-"):
            return None
        else:
            paths.append(argument)
    try:
        record = disk.load(record_file(paths, project))
        if time.time() >= record["until"] or watchlist.digest_now(record["watched"]) != record["digest"]:
            return None
        if record["may_ask"] and not as_json and project is None and output.interactive():
            return None
        report, told, warned, status = record["report"], record["told"], record["warned"], int(record["status"])
    except (OSError, ValueError, LookupError, TypeError):  # there is none, or it is damaged
        return None
    if as_json:
        output.say_plain_json(report)
    output.repeat(warned if as_json else told + warned)
    return status
