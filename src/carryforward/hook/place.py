"""Where a session is held: its project, its branch and its folder, found without running git."""

from __future__ import annotations

import os

from carryforward.hook import disk

# Keys of the folder map: a folder with all below it, a folder alone, and the .git folder that worktrees share.
TREE, FOLDER, GIT = "tree:", "folder:", "git:"
BORN = "born:"  # ... and each repository that a project has been seen as, since a folder may get another
EXCLUDED = "-"
_MOST_MOVES = 100
_BRANCH = "ref: refs/heads/"


class Place:
    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self._upwards = [self.folder]
        while not os.path.exists(os.path.join(self._upwards[-1], ".git")):
            parent = os.path.dirname(self._upwards[-1])
            if parent == self._upwards[-1]:
                break
            self._upwards.append(parent)
        top = self.top = self._upwards[-1]
        git = os.path.join(top, ".git")
        if elsewhere := disk.read(git).removeprefix("gitdir:").strip():
            git = os.path.join(top, elsewhere)
        head = disk.read(os.path.join(git, "HEAD")).strip()
        self.branch = head.removeprefix(_BRANCH) if head.startswith(_BRANCH) else ""
        self.root = top if head else self.folder
        self.is_a_repository = bool(head)
        self.inside = os.path.relpath(self.folder, top).replace(os.sep, "/") if head else "."
        self._common = os.path.realpath(os.path.join(git, disk.read(os.path.join(git, "commondir")).strip()))

    def project(self, home: str) -> str:
        """The project's id, EXCLUDED, or nothing where only the worker can tell."""
        known = disk.load(os.path.join(home, disk.FOLDER_MAP))
        keys = [FOLDER + self.folder, *(TREE + folder for folder in self._upwards), GIT + self._common]
        key = next((key for key in keys if key in known), "") if isinstance(known, dict) else ""
        project = str(known[key]) if key else ""
        if key.startswith(TREE) and not self.is_a_repository:
            self.root = key.removeprefix(TREE)
        return project if project and f"{BORN}{self.birth()}:{project}" in known else ""

    def names_of(self, file: str) -> list[str]:
        """From the top of its worktree, as it is written and with links followed. None outside the project."""
        found = []
        for path in dict.fromkeys((os.path.normpath(file), os.path.realpath(file))):
            if there := self.within(os.path.dirname(path)):
                top = os.path.join(there.root, "")
                found += [path.removeprefix(top).replace(os.sep, "/")] if path.startswith(top) else []
        return found

    def within(self, folder: str) -> Place | None:
        """The worktree of this project that holds the folder."""
        if self.is_a_repository and (there := Place(folder))._common == self._common:
            return there
        return self if os.path.join(os.path.realpath(folder), "").startswith(os.path.join(self.root, "")) else None

    def birth(self) -> int:
        """When this copy of the repository was made, in nanoseconds, by a file that git writes once. Else 0."""
        try:
            return os.stat(os.path.join(self._common, "description")).st_mtime_ns
        except (OSError, ValueError):
            return 0

    def is_worktree_of(self, folder: str) -> bool:
        """Worktrees may lie inside one another."""
        return bool(folder) and folder.startswith(self.top) and Place(folder).top == self.top

    def moves_since(self, branch: str, time: float) -> list[str]:
        """What git has logged of the branch since then, such as "commit: Add a test"."""
        found = []
        for row in disk.read(os.path.join(self._common, "logs", "refs", "heads", branch)).splitlines()[-_MOST_MOVES:]:
            who, _, what = row.partition("\t")
            when = who.rsplit(" ", 2)[-2] if who.count(" ") > 2 else ""
            found += [what] if when.isdigit() and int(when) > time else []
        return found

    def lacks(self, branch: str) -> bool:
        """Whether the branch is known to be gone, here and from the remote."""
        packed = disk.read(os.path.join(self._common, "packed-refs"))
        refs = (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}")
        return (
            os.path.isdir(os.path.join(self._common, "refs", "heads"))
            and branch != self.branch
            and not any(os.path.exists(os.path.join(self._common, ref)) or f" {ref}\n" in packed for ref in refs)
        )
