"""The files and dependencies that the repository once had and has no longer, each with the time at which it went."""

import json
import re
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.repository import git
from carryforward.store.files import write_whole

_CACHE = "departures.json"
_MANIFEST = re.compile(
    r"(?:.*/)?(?:package\.json|composer\.json|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|requirements[\w-]*\.txt)"
)
_LISTS = re.compile(r"(?i).*dependencies|dependency-groups|require(?:-dev)?")
_PACKAGE = re.compile(r"(?:require |gem [\"'])?([@\w][\w./@-]*)")
_MOST_COMMITS, _MOST_VERSIONS = 2000, 30


class Departures(Struct):
    head: str = ""
    files: dict[str, datetime] = {}  # by path, and by name where no other file has it
    packages: dict[str, datetime] = {}


def of(space: Workspace) -> Departures:
    """Only what a commit removed: a file that is merely on another branch has not gone."""
    folder = identity.checkout(space.database, space.project)
    if not folder or not (head := git(folder, "rev-parse", "HEAD")):
        return Departures()
    try:
        if (known := msgspec.json.decode((space.cache / _CACHE).read_bytes(), type=Departures)).head == head:
            return known
    except (OSError, msgspec.DecodeError):
        pass
    tracked = (git(folder, "-c", "core.quotePath=off", "ls-tree", "-r", "--name-only", "HEAD") or "").splitlines()
    found = Departures(head, _files(folder, tracked), _packages(folder, tracked))
    write_whole(space.cache / _CACHE, msgspec.json.encode(found).decode())
    return found


def _files(folder: Path, tracked: list[str]) -> dict[str, datetime]:
    present = {*tracked, *(PurePosixPath(path).name for path in tracked)}
    found: dict[str, datetime] = {}
    # Without the renamed ones: what was true of a file is mostly true of it under its new name.
    for _, time, path in _log(folder, "--diff-filter=D", "--find-renames", f"-{_MOST_COMMITS}"):
        for name in {path, PurePosixPath(path).name} - present:
            if "." in name.lstrip(".") and not (folder / path).exists():
                found.setdefault(name, time)
    return found


def _packages(folder: Path, tracked: list[str]) -> dict[str, datetime]:
    manifests = [path for path in tracked if _MANIFEST.fullmatch(path)][:_MOST_VERSIONS]
    present = {name for path in manifests for name in _named(folder, "HEAD", path)}
    found: dict[str, datetime] = {}
    for commit, time, path in _log(folder, f"-{_MOST_VERSIONS}", "--", *manifests) if manifests else ():
        for name in _named(folder, f"{commit}^", path) - present:
            found.setdefault(name, time)
    return found


def _log(folder: Path, *arguments: str) -> Iterator[tuple[str, datetime, str]]:
    """Each commit with its time and each of its files, newest first."""
    text = git(
        folder, "-c", "core.quotePath=off", "log", "--relative", "--name-only", "--format=%x00%H %ct", *arguments
    )
    for record in (text or "").split("\0")[1:]:
        head, *files = record.splitlines()
        commit, seconds = head.split()
        yield from ((commit, datetime.fromtimestamp(int(seconds), UTC), path) for path in files if path)


def _named(folder: Path, commit: str, path: str) -> set[str]:
    text = git(folder, "show", f"{commit}:./{path}") or ""
    try:
        parse = {"json": json.loads, "toml": tomllib.loads}.get(path.rpartition(".")[2])
        listed = list(_listed(parse(text), inside=False)) if parse else text.splitlines()
    except ValueError:
        return set()
    return {found[1].lower() for line in listed if (found := _PACKAGE.match(line.strip()))}


def _listed(data: Any, *, inside: bool) -> Iterator[str]:
    """A table of dependencies has their names as keys; or it has lists of them, as Python's groups do."""
    if isinstance(data, list) and inside:
        yield from (item for item in data if isinstance(item, str))
    for name, value in data.items() if isinstance(data, dict) else ():
        if inside and not isinstance(value, list):
            yield name
        else:
            yield from _listed(value, inside=inside or bool(_LISTS.fullmatch(name)))
