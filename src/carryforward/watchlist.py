"""What a piece of work has read from outside, so that another process can tell cheaply whether it is still the same.

Code names a thing here just before it reads it. Outside `recording` that does nothing. Only light imports belong here.
"""

from __future__ import annotations

import os
import stat
from contextlib import contextmanager, suppress
from functools import cache

from carryforward.text import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from pathlib import Path

_IN_GIT = ("HEAD", "commondir", "config", "config.worktree", "description", "packed-refs", "shallow", "logs/HEAD")
_GIT_SETTINGS = ("~/.gitconfig", "~/.config/git/config", "/etc/gitconfig")


def _file(path: str) -> object:
    """A folder's times are left out: they change with every temporary file."""
    try:
        state = os.stat(path)
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(state.st_mode):
        return state.st_ino, state.st_mode
    if not state.st_size and path.endswith("-wal"):  # SQLite makes one for a mere reader
        return None
    return state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns


def _folder(path: str) -> list[str] | None:
    try:
        return sorted(os.listdir(path))
    except (OSError, ValueError):
        return None


_STATE_OF: dict[str, Callable[[str], object]] = {"file": _file, "folder": _folder, "variable": os.getenv}


class Watchlist:
    def __init__(self) -> None:
        self.states: dict[str, dict[str, object]] = {kind: {} for kind in _STATE_OF}  # each as it was first seen

    def names(self) -> dict[str, list[str]]:
        return {kind: list(states) for kind, states in self.states.items()}

    def digest(self) -> str:
        return _digest(states.values() for states in self.states.values())


_open: list[Watchlist] = []


@contextmanager
def recording() -> Iterator[Watchlist]:
    _open.append(Watchlist())
    try:
        yield _open[-1]
    finally:
        _open.pop()


def digest_now(names: Mapping[str, list[str]]) -> str:
    """The same as the list's own, while nothing on it has changed."""
    return _digest(map(state_of, names[kind]) for kind, state_of in _STATE_OF.items())


def _digest(states: Iterable[Iterable[object]]) -> str:
    return fingerprint(code_stamp(), repr([list(some) for some in states]), length=32)


def _add(kind: str, name: str) -> None:
    if _open and name not in (states := _open[-1].states[kind]):
        states[name] = _STATE_OF[kind](name)


def variable(name: str) -> str | None:
    _add("variable", name)
    return os.environ.get(name)


def file(path: str | Path) -> str:
    """Its content, or of a folder only that it is there. Gives the path back."""
    _add("file", name := str(path))
    return name


def database(path: str | Path) -> None:
    """A file that may be SQLite's, which changes in its log first."""
    if not file(path).endswith((".jsonl", ".json", ".md")):
        file(f"{path}-wal")


def folder(path: str | Path) -> None:
    """The names in it."""
    _add("folder", str(path))


def tree(path: str | Path) -> None:
    """It and all below it."""
    if _open and os.path.isdir(name := file(path)):
        folder(name)
        for child in _folder(name) or ():
            (file if os.path.islink(below := os.path.join(name, child)) else tree)(below)


def glob(top: Path, pattern: str) -> None:
    """Which paths match."""
    if not _open:
        return
    part, _, rest = pattern.partition("/")
    if "*" not in part:
        if os.path.isdir(file(top / part)) and rest:
            glob(top / part, rest)
        return
    folder(top)
    if part == "**":
        glob(top, rest)
    with suppress(OSError):
        for child in top.glob("*/" if part == "**" else f"{part}/") if rest else ():
            if child.is_dir() and not (part == "**" and child.is_symlink()):
                glob(child, pattern if part == "**" else rest)


def repository(inside: Path) -> None:
    """Which repository the folder is in, if any, and its settings, worktrees, branches and commits."""
    if not _open:
        return
    for name in _GIT_SETTINGS:
        file(os.path.expanduser(name))
    real = type(inside)(os.path.realpath(file(inside)))
    for top in (real, *real.parents):
        if os.path.exists(file(own := top / ".git")):
            own = top / _pointer(own) if os.path.isfile(own) else own
            for git in {own, own / _pointer(own / "commondir")}:
                _git_folder(git)


def _git_folder(git: Path) -> None:
    if _open[-1].states["file"].get(str(git / "HEAD")):
        return
    for name in _IN_GIT:
        file(git / name)
    tree(git / "refs")
    tree(git / "reftable")
    folder(git / "worktrees")
    for name in _folder(str(git / "worktrees")) or ():
        file(git / "worktrees" / name / "gitdir")


def _pointer(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).removeprefix("gitdir:").strip()
    except OSError:
        return ""


@cache
def code_stamp() -> str:
    found = []
    for top, folders, names in os.walk(os.path.dirname(__file__)):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        found += [(name, _file(f"{top}/{name}")) for name in sorted(names) if name.endswith((".py", ".json"))]
    return fingerprint(repr(found))
