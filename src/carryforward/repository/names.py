"""Whether a symbol or a dependency is still in the code, and when it left."""

import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path

from carryforward.repository import git
from carryforward.repository.observed import FileState

# Prose and lock files go on naming what the code has dropped.
CODE = (".", *(f":!{glob}" for glob in ("*.md", "*.rst", "*.lock", "*-lock.*", "*.sum", "*.jsonl", "*.log")))
_MANIFESTS = """package.json pyproject.toml requirements*.txt setup.py setup.cfg Pipfile go.mod Cargo.toml Gemfile
    composer.json pom.xml build.gradle* Package.swift pubspec.yaml mix.exs *.csproj"""
MANIFESTS = tuple(f":(glob)**/{name}" for name in _MANIFESTS.split())


def states(
    folder: Path, names: Collection[str], declared_in: tuple[str, ...], known: Mapping[str, FileState], now: datetime
) -> dict[str, FileState]:
    """Of the names that the files `declared_in` have, or are known to have had. One is gone once no code has it."""
    found = dict.fromkeys(present(folder, names, declared_in), FileState(True))
    lost = [name for name in names if name in known and name not in found]
    in_use = present(folder, lost, CODE)
    for name in lost:
        found[name] = FileState(True) if name in in_use else FileState(False, known[name].changed or now)
    return found


def present(folder: Path, names: Collection[str], within: tuple[str, ...]) -> set[str]:
    if not names:
        return set()
    patterns = [part for name in names for part in ("-e", name)]
    listed = git(folder, "grep", "--untracked", "-IFiwoh", *patterns, "--", *within, also=1)
    if listed is None:  # git could not tell, which is no sign that anything is gone
        raise OSError(f"git could not search {folder}")
    found = set(listed.lower().split("\n"))
    return {name for name in names if name.lower() in found}


def removed(folder: Path, names: Collection[str], within: tuple[str, ...], since: datetime) -> dict[str, FileState]:
    """Those that a commit has taken out, each with the time of the last that did."""
    wanted, found = {name.lower(): name for name in names}, dict[str, FileState]()
    options = f"--since={since.isoformat()}", "-i", f"-G{'|'.join(names)}", "--format=%x01%ct", "--unified=0"
    log = git(folder, "log", "--no-ext-diff", "--no-textconv", *options, "--", *within) if names else ""
    for commit in (log or "").split("\x01")[1:]:
        seconds, *rows = commit.split("\n")
        taken = " ".join(row[1:] for row in rows if row.startswith("-") and not row.startswith("--- ")).lower()
        for word in wanted.keys() & {*re.findall(r"[@\w/-]+", taken), *re.findall(r"\w+", taken)}:
            found.setdefault(wanted[word], FileState(False, datetime.fromtimestamp(int(seconds), UTC)))
    return found
