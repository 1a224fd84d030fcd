"""What became of a branch. Calling one abandoned retires its decisions, so every sign of a merge is taken."""

from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from carryforward.repository import git
from carryforward.repository.observed import BranchState, Fate

_TRUNKS = ("main", "master", "trunk", "develop")
# A branch is often deleted before its merge has been pulled.
_RECHECKED_FOR = timedelta(days=14)
_RECENT_COMMITS = "--max-count=2000"


class Branches:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tips: dict[str, str] = {}
        listed = self._lines("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
        refs = [line.split(" ", 1) for line in listed]
        self.trunks: list[str] = []
        for tip, ref in refs:
            name = ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]
            self.tips.setdefault(name, tip)
            if name in (*_TRUNKS, "HEAD"):  # a remote's HEAD is its main branch, whatever the name
                self.trunks.append(tip)

    def state(self, name: str, known: BranchState | None, now: datetime) -> BranchState:
        own_tip, ended = (known.tip, known.ended or now) if known else ("", now)
        if tip := self.tips.get(name):
            if name in (*_TRUNKS, "HEAD"):
                return BranchState(Fate.OPEN)
            if tip not in self._within_trunk:
                return BranchState(Fate.OPEN, tip)
            # A new branch is within the trunk too, until its first commit.
            merged = own_tip or tip in self._merged_tips
            return BranchState(Fate.MERGED, own_tip, ended) if merged else BranchState(Fate.OPEN)
        if known and known.ended and (known.fate is not Fate.ABANDONED or now - known.ended > _RECHECKED_FOR):
            return known
        return BranchState(self._fate(name, own_tip) if own_tip else Fate.GONE, own_tip, ended)

    def _fate(self, name: str, tip: str) -> Fate:
        base = git(self.folder, "merge-base", tip, *self.trunks)
        if not base:
            return Fate.GONE
        if self._lines("for-each-ref", "--count=1", "--contains", tip, "refs/heads", "refs/remotes"):
            return Fate.MERGED
        # A squash or a rebase leaves none of its commits, but their subjects, or one commit with all of their files.
        since = ("log", _RECENT_COMMITS, *self.trunks, f"^{base}")
        signs = [name, *self._lines("log", "--format=%s", f"{base}..{tip}")]
        messages = git(self.folder, *since, "--format=%B") or ""
        files = set(self._lines("diff", "--name-only", base, tip))
        commits = (git(self.folder, *since, "--format=%x01", "--name-only") or "").split("\x01")
        squashed = any(files <= set(commit.splitlines()) for commit in commits)
        return Fate.MERGED if squashed or any(sign in messages for sign in signs) else Fate.ABANDONED

    @cached_property
    def _within_trunk(self) -> set[str]:
        merged = [f"--merged={trunk}" for trunk in self.trunks]
        return set(self._lines("for-each-ref", "--format=%(objectname)", *merged, "refs/heads", "refs/remotes"))

    @cached_property
    def _merged_tips(self) -> set[str]:
        merges = self._lines("log", _RECENT_COMMITS, "--first-parent", "--merges", "--format=%P", *self.trunks)
        return {parent for parents in merges for parent in parents.split()[1:]}

    def _lines(self, *arguments: str) -> list[str]:
        return [line for line in (git(self.folder, *arguments) or "").splitlines() if line]
