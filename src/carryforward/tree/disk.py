"""The tree's files on disk. Only what has changed is written, and never over an edit that has not been read."""

import os
import re
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward.entries import paths

MANIFEST = ".published.json"
FOLDERS = (paths.INSTRUCTIONS, paths.SKILLS, paths.KNOWLEDGE)
NOT_A_FILE = "not a file"  # the stamp of a link or a device, which is never followed or replaced
# What editors and file managers leave lying about.
_LITTER = re.compile(r"[.#~].*|.*(?:~|\.(?:swp|bak|orig|tmp)|___jb_\w+)|4913|Thumbs\.db|desktop\.ini|__pycache__")
_BACKDATED = 2 * 10**9  # nanoseconds, so that an edit in the same tick of the clock still changes the stamp
_MOST_REVISIONS = 200

Wanted = Mapping[str, tuple[str, Callable[[], str]]]  # each path's signature, and how to get its text


class Known(Struct, array_like=True):
    stamp: str
    signature: str = ""  # of what we wrote; empty once somebody else has written it
    problem: str = ""  # why it could not be read


class Shown(Struct, array_like=True, frozen=True):
    """A line of INDEX.md as it was published."""

    section: str
    checksum: str


class Intent(Struct):
    """Noted before files are touched. Should we die halfway, our own work is not taken for the person's edits."""

    moment: int = 0  # each file that we write is given this time
    writes: dict[str, str] = {}  # with their signatures
    removals: list[str] = []


class Manifest(Struct, omit_defaults=True):
    files: dict[str, Known] = {}
    revisions: dict[str, dict[str, Shown]] = {}  # of INDEX.md, oldest first
    unfinished: Intent | None = None


class Mirror:
    def __init__(self, top: Path) -> None:
        self.top = top
        try:
            self.manifest = msgspec.json.decode((top / MANIFEST).read_bytes(), type=Manifest)
        except (OSError, msgspec.DecodeError):
            self.manifest = Manifest()
        if self.manifest.unfinished:
            self._adopt_unfinished(self.manifest.unfinished)

    def behind(self) -> bool:
        """Whether there are edits to take in, or a run was cut short before it had published."""
        return bool(self.manifest.unfinished or self.changed())

    def stamps(self) -> dict[str, str]:
        """Of the files that are there now."""
        return {path: stamp for path, stamp in self._walk() if not path.endswith("/")}

    def stamp(self, path: str) -> str:
        return _stamp_of(self.top / path)

    def changed(self) -> dict[str, str]:
        """The new stamp of each file that somebody else has changed. That of a deleted one is empty."""
        now, known = self.stamps(), self.manifest.files
        changed = {path: stamp for path, stamp in now.items() if path not in known or known[path].stamp != stamp}
        return changed | dict.fromkeys(known.keys() - now.keys(), "")

    def watched(self) -> dict[str, str]:
        """Stamps by which a hook sees an edit. A folder's changes when a file is added to it."""
        now, known = dict(self._walk()), self.manifest.files
        found = {path: stamp if path.endswith("/") else "" for path, stamp in now.items()}
        found |= {path: one.stamp for path, one in known.items()}
        return {path: stamp for path, stamp in found.items() if stamp != NOT_A_FILE and not paths.is_listing(path)}

    def problems(self) -> list[str]:
        return [known.problem for known in self.manifest.files.values() if known.problem]

    def note_revision(self, revision: str, lines: dict[str, Shown]) -> None:
        earlier = [pair for pair in self.manifest.revisions.items() if pair[0] != revision]
        self.manifest.revisions = dict([*earlier[-_MOST_REVISIONS:], (revision, lines)])

    def publish(self, wanted: Wanted) -> None:
        if cut_short := self.manifest.unfinished:
            for path in (*cut_short.removals, *cut_short.writes):
                self._prune(path)
        known, edited = self.manifest.files, self.changed()
        spared = {*edited, *(path for path, one in known.items() if one.problem)}
        # In microseconds, since Windows keeps no nanoseconds.
        intent = Intent((time.time_ns() - _BACKDATED) // 1000 * 1000, {}, sorted(known.keys() - wanted.keys() - spared))
        for path, (signature, _) in wanted.items():
            is_current = path in known and known[path].signature == signature
            if not (is_current or any(path == other or path.startswith(f"{other}/") for other in spared)):
                intent.writes[path] = signature
        if intent.writes or intent.removals:
            self.manifest.unfinished = intent
            self.save()
        for path in intent.removals:
            self._remove(path)
        for path, signature in intent.writes.items():
            if stamp := self._write(path, wanted[path][1](), intent.moment):
                known[path] = Known(stamp, signature)
        self.manifest.unfinished = None
        self.save()

    def save(self) -> None:
        data, path = msgspec.json.encode(self.manifest), self.top / MANIFEST
        if not path.exists() or path.read_bytes() != data:
            self.top.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".new").write_bytes(data)
            path.with_suffix(".new").replace(path)

    def _adopt_unfinished(self, intent: Intent) -> None:
        for path in intent.removals:
            if not self.stamp(path):
                self.manifest.files.pop(path, None)
        for path, signature in intent.writes.items():
            if (stamp := self.stamp(path)).endswith(f":{intent.moment}"):
                self.manifest.files[path] = Known(stamp, signature)

    def _walk(self) -> Iterator[tuple[str, str]]:
        waiting = [paths.INDEX, *FOLDERS, paths.SESSIONS]
        while waiting:
            path = waiting.pop()
            try:
                state = os.lstat(full := f"{self.top}/{path}")
                if stat.S_ISDIR(state.st_mode):
                    yield f"{path}/", _stamp(state)
                    waiting += [f"{path}/{name}" for name in os.listdir(full) if not _LITTER.fullmatch(name)]  # noqa: PTH208
                elif path.isprintable():
                    yield path, _stamp(state) if stat.S_ISREG(state.st_mode) else NOT_A_FILE
            except OSError:
                continue

    def _write(self, path: str, text: str, moment: int) -> str:
        """Its new stamp. Empty where somebody saved it at this very moment: their version stays."""
        file, known = self.top / path, self.manifest.files.get(path)
        new, old = file.with_name(".new"), file.with_name(".old")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            new.unlink(missing_ok=True)
            new.write_text(text, encoding="utf-8", newline="\n")
            os.utime(new, ns=(moment, moment))
            stamp = _stamp_of(new)
            if known:
                old.unlink(missing_ok=True)
                with suppress(OSError):  # not every file system has hard links
                    os.link(file, old)
            if _stamp_of(file) != (known.stamp if known else ""):
                return ""
            new.replace(file)
            if known and _stamp_of(old) not in (known.stamp, ""):
                old.replace(file)
                return ""
        except (PermissionError, FileExistsError, NotADirectoryError):
            return ""  # open in another program, on Windows; or something of the person's is in the way
        finally:
            for leftover in (new, old):
                with suppress(OSError):
                    leftover.unlink()
        return stamp

    def _remove(self, path: str) -> None:
        with suppress(OSError):
            if _stamp_of(self.top / path) == self.manifest.files[path].stamp:
                (self.top / path).unlink()
                del self.manifest.files[path]
                self._prune(path)

    def _prune(self, path: str) -> None:
        """Removes its folders if they are empty. Their names may be words that were forgotten."""
        for folder in list(Path(path).parents)[:-1]:
            with suppress(OSError):
                (self.top / folder).rmdir()


def _stamp(state: os.stat_result) -> str:
    """As the hook's."""
    return f"{state.st_size}:{state.st_mtime_ns}"


def _stamp_of(file: Path) -> str:
    try:
        return _stamp(file.lstat())
    except OSError:
        return ""
