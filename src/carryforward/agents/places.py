"""Tells whether what an agent recorded belongs to a project's folders."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from platformdirs import user_config_path

from carryforward import watchlist
from carryforward.transcripts import packed

# Editors built on VS Code, each with its own storage for extensions.
EDITORS = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
# A working folder is recorded early, but a pasted picture can come before it.
_MOST_LINES = 200
_CWD = re.compile(r'"cwd"\s{0,4}:\s{0,4}("(?:[^"\\]|\\.){1,4096}")|<cwd>([^<]{1,4096})</cwd>')
_NOT_IN_A_SLUG = re.compile(r"[^a-zA-Z0-9]+")
_LONGEST_SLUG = 150  # agents cut longer ones and add a hash


class Folders:
    """A project's working folders. `path in folders` holds for each of them and for all below."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.paths = sorted({form for folder in folders for form in (folder.absolute(), folder.resolve())})
        # Thousands of transcripts name the same few folders.
        self._holds = cache(lambda path: any(Path(path).is_relative_to(folder) for folder in self.paths))

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str | Path) and self._holds(path)

    def inside(self, pattern: str) -> Iterator[Path]:
        """Files that an agent keeps in the working folders themselves."""
        for folder in self.paths:
            yield from (path.resolve() for path in files(folder, pattern))

    def named_after(self, parent: Path) -> Iterator[Path]:
        """Folders whose name may spell one of ours with dashes. `shop-admin` passes for `shop/admin`: check further."""
        ours = tuple(slug(folder)[:_LONGEST_SLUG] for folder in self.paths)
        return (child for child in found(parent, "*") if slug(child.name).startswith(ours))

    def spelled_in(self, parent: Path) -> Iterator[Path]:
        """Those of them that are ours by their name alone."""
        spelled = self.named_after(parent)
        return (child for child in spelled if any(_spells(slug(child.name), folder) for folder in self.paths))


def _spells(name: str, folder: Path) -> bool:
    """A longer name counts only where it spells a subfolder and no sibling."""
    if name == slug(folder):
        return True
    if not name.startswith(f"{slug(folder)}-") or any(name == slug(other) for other in found(folder.parent, "*/")):
        return False
    return any(_spells(name, child) for child in found(folder, "*/") if slug(child) != slug(folder))


def slug(path: Path | str) -> str:
    return _NOT_IN_A_SLUG.sub("-", str(path)).strip("-").lower()


def folder_from(variable: str, default: str) -> Path:
    """The folder that the variable names, or else the default one under the person's home."""
    return Path(watchlist.variable(variable) or Path.home() / default).expanduser().absolute()


def found(folder: Path, pattern: str) -> list[Path]:
    watchlist.glob(folder, pattern)
    try:
        return sorted(folder.glob(pattern))
    except OSError:
        return []


def files(folder: Path, pattern: str) -> list[Path]:
    return [path for path in found(folder, pattern) if os.path.isfile(path)]  # noqa: PTH113 (it never raises)


def text_in(path: Path) -> str:
    watchlist.file(path)
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""


def json_in(path: Path) -> object:
    try:
        return json.loads(text_in(path))
    except (ValueError, RecursionError):
        return None


def recorded_cwd(path: Path) -> str | None:
    """The first working folder that a JSON Lines transcript records."""
    watchlist.file(path)
    try:
        with path.open("rb") as file:
            lines = packed.opening(file).split(b"\n") if packed.is_packed(file.peek()) else file
            for _, line in zip(range(_MOST_LINES), lines, strict=False):
                if cwd := _CWD.search(line.decode("utf-8", "replace")):
                    return str(json.loads(cwd[1] or f'"{cwd[2]}"'))
    except (OSError, ValueError):
        pass
    return None


def editor_folders() -> list[Path]:
    """The `User` folder of each editor, a remote one's included."""
    local = [user_config_path(editor, appauthor=False, roaming=True) / "User" for editor in EDITORS]
    return [*local, Path.home() / ".vscode-server" / "data" / "User"]


def editor_workspaces(project: Folders) -> Iterator[Path]:
    """The storage of each editor window that was opened on the project."""
    for editor in editor_folders():
        for path in files(editor, "workspaceStorage/*/workspace.json"):
            described = json_in(path)
            address = described.get("folder") if isinstance(described, dict) else None
            if isinstance(address, str) and _path_of(address) in project:
                yield path.parent


def _path_of(address: str) -> str:
    path = unquote(urlsplit(address).path)
    return path[1:] if path[2:3] == ":" else path  # /c:/work
