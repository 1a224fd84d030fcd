"""Checks what a guard is to stop, as a person or a model wrote it."""

import re
import shlex
from collections.abc import Iterable

from carryforward.entries.entry import Guard
from carryforward.errors import InvalidError

_LONGEST = 200
_NOT_IN_A_GLOB, _NOT_IN_A_PATTERN = (*"{}?|<>", " !", ".[", "/ "), "{}[]()?|&;<>^$\\"
# As people say it, and as git and Claude Code's permissions write it.
_A_PUSH = re.compile(r"(?:git )?push (?:to |(\S+)/|HEAD:)(?=[^\s/]+$)")


def checked(edits: Iterable[str], runs: Iterable[str]) -> Guard:
    """One that could never fit is refused, or the person would rely on it."""
    return Guard(tuple(dict.fromkeys(map(_glob, _listed(edits)))), tuple(dict.fromkeys(map(_pattern, _listed(runs)))))


def _listed(given: Iterable[str]) -> list[str]:
    return [
        part
        for one in given
        for part in (one.split(",") if one.strip(", ") and "{" not in one else [one])
        if part or not one
    ]


def _glob(given: str) -> str:
    glob = given.strip().strip("\"'").replace("\\", "/")
    if not glob.strip("./") or len(glob) > _LONGEST or any(sign in f" {glob}" for sign in _NOT_IN_A_GLOB):
        raise InvalidError("edits", f"{given!r} is not one path, with * for any part of it", "gen/")
    if glob.startswith("~") or ".." in glob.split("/") or ":" in glob:
        raise InvalidError("edits", f"{given!r} is not a path from the top of the project", "gen/")
    return f".{glob}" if glob.startswith("/") else glob


def _pattern(given: str) -> str:
    try:
        pattern = " ".join(shlex.split(given.strip().strip("`").removesuffix(":*")))
    except ValueError:
        pattern = ""
    is_foreign = ".*" in pattern.replace("/.*", "").replace(" .*", "") or any(
        sign in given for sign in _NOT_IN_A_PATTERN
    )
    if not pattern.strip("* ") or len(pattern) > _LONGEST or is_foreign:
        cause = f"{given!r} is not the words of one command, with * for anything. It is no regular expression"
        raise InvalidError("runs", cause, "git push main")
    if (push := _A_PUSH.match(pattern)) and push[1] in (None, "origin", "upstream"):
        return f"git push {pattern[push.end() :]}"
    return f"* {pattern}" if pattern.startswith("-") else pattern
