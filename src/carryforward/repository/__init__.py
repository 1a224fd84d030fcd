"""What can be observed of the person's repository. Nothing here writes to it."""

import os
import re
import subprocess
import zlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from carryforward import watchlist
from carryforward.decoding import decode
from carryforward.errors import UnreadableError
from carryforward.repository.observed import FileState

# Files that agents load by themselves, from the top of the repository.
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "GEMINI.md")
RULES = ".claude/rules"
_FOR_SOME_PATHS = re.compile(r"---[^\S\n]*\n(?:(?!---).*\n)*?paths:")
# What `carry export --agents-md` wrote is our own text, and no sign that the repository says it.
_OUR_BLOCK = re.compile(
    r"<!-- carryforward:begin(?:(?!<!-- carryforward:begin).)*?<!-- carryforward:end -->", re.DOTALL
)
_REMOTE = re.compile(r"(?:\w+://)?(?:[^@/]+@)?(?P<host>[\w.-]{2,})(?::\d+)?[:/]+(?P<path>.+?)(?:\.git)?/*")


class Repository(Struct, frozen=True):
    common: Path  # the .git folder that all its worktrees share
    worktrees: tuple[Path, ...]  # the main one first; deleted ones too, until git prunes them
    remote: str
    first_commit: str
    made: int  # a checksum of the first line of its reflog


def git(folder: Path, *arguments: str, also: int = 0) -> str | None:
    """What git prints, or None where it fails or is not installed. `also` is another status that is no failure."""
    watchlist.repository(folder)
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=20,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout.strip() if done.returncode in (0, also) else None


def find(folder: Path) -> Repository | None:
    common = git(folder, "rev-parse", "--git-common-dir")
    if not common:
        return None
    listed = (git(folder, "worktree", "list", "--porcelain") or "").split("\n")
    worktrees = [Path(line.removeprefix("worktree ")) for line in listed if line.startswith("worktree ")]
    roots = (git(folder, "rev-list", "--max-parents=0", "HEAD") or "").split()
    return Repository(
        common=(folder / common).resolve(),
        # For a submodule, git lists its folder inside the parent's .git, not the one that people work in.
        worktrees=tuple(path for path in worktrees if ".git" not in path.parts) or (top(folder),),
        remote=remote_of(folder),
        first_commit=min(roots, default=""),
        made=_first_line_checksum(folder / common / "logs" / "HEAD"),
    )


def _first_line_checksum(path: Path) -> int:
    try:
        with path.open("rb") as file:
            return zlib.crc32(file.readline())
    except OSError:
        return 0


def remote_of(folder: Path) -> str:
    return plain_remote(git(folder, "remote", "get-url", "origin") or "")


def has_commit(found: Repository, commit: str) -> bool:
    return git(found.common, "cat-file", "-e", commit) is not None


def holder(path: Path) -> Path | None:
    """The top of the checkout that the path is in, without running git."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(watchlist.file(folder / ".git"))), None)


def committed_by_others(top: Path, within: Path) -> dict[Path, str]:
    """Each file at or below `within` that somebody else has committed, and the latest such commit."""
    me = (git(top, "config", "user.email") or "").lower()
    # A shallow clone's oldest commit seems to add every file.
    is_shallow = git(top, "rev-parse", "--is-shallow-repository") == "true"
    path = f":(literal){within.relative_to(top).as_posix()}"
    log = git(top, "log", "-z", "--format=%x01%H%x02%ae%x02%aE%x02%P", "--name-only", "--no-renames", "--", path)
    if log is None:  # no history to go by, so whatever git tracks is in doubt
        return {top / name: "HEAD" for name in (git(top, "ls-tree", "-rz", "--name-only", "HEAD") or "").split("\0")}
    found: dict[Path, str] = {}
    for head, *names in (commit.split("\0") for commit in log.split("\x01")[1:]):
        name, *authors, parents = head.lower().split("\x02")
        if not me or me not in authors or (is_shallow and not parents):
            found = {top / file.lstrip("\n"): name for file in names if file.strip()} | found
    return found


def top(folder: Path) -> Path:
    """The top of the worktree that holds the folder; outside git, the folder itself."""
    return Path(git(folder, "rev-parse", "--show-toplevel") or folder)


def plain_remote(url: str) -> str:
    """One spelling for the SSH and HTTPS forms of an address, without credentials. Empty for a local path."""
    found = _REMOTE.fullmatch(url.strip()[:1000])
    if not found or ":" not in url or url.startswith("file:"):
        return ""
    return f"{found['host']}/{found['path']}".lower()


def instruction_files(folder: Path) -> dict[str, str]:
    return {name: _OUR_BLOCK.sub("", text) for name, text in _whole_files(folder).items()}


def exported_blocks(folder: Path) -> dict[str, str]:
    return {name: block[0] for name, text in _whole_files(folder).items() if (block := _OUR_BLOCK.search(text))}


def opening_rules(files: Mapping[str, str]) -> list[str]:
    """The files of rules that are loaded as a session opens."""
    return [name for name, text in files.items() if name.startswith(RULES) and is_for_all_paths(text)]


def is_for_all_paths(rule: str) -> bool:
    return not _FOR_SOME_PATHS.match(rule)


def _whole_files(folder: Path) -> dict[str, str]:
    watchlist.glob(folder, f"{RULES}/**/*.md")
    # A link may lead to the person's own rules, and these texts go to a team's server.
    rules = sorted(
        path
        for path in folder.glob(f"{RULES}/**/*.md")
        if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    )
    found = {}
    for name in (*INSTRUCTION_FILES, *(path.relative_to(folder).as_posix() for path in rules)):
        with suppress(OSError, UnreadableError):
            watchlist.file(folder / name)
            found[name] = decode((folder / name).read_bytes())
    return found


def file_state(folder: Path, path: str, known: FileState | None, now: datetime, *, changes: bool) -> FileState:
    """Asking git when a file changed is slow, so that is done only with `changes`, or as the file goes."""
    watchlist.file(folder / path)
    try:
        modified = datetime.fromtimestamp((folder / path).stat().st_mtime, UTC)
    except OSError:
        if known and not known.exists:
            return known
        return FileState(False, now if known else _committed(folder, path))
    if not changes:
        return FileState(True)
    # A checkout renews the time of a file that has not changed, so git's word comes first.
    clean = git(folder, "--no-optional-locks", "status", "--porcelain", "--", path) == ""
    return FileState(True, (clean and _committed(folder, path)) or modified)


def _committed(folder: Path, path: str) -> datetime | None:
    seconds = git(folder, "log", "-1", "--format=%ct", "--", path)
    return datetime.fromtimestamp(int(seconds), UTC) if seconds and seconds.isdigit() else None
