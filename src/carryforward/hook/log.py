"""What one session has been given. Lines are only ever added, so hooks that run at once lose nothing."""

from __future__ import annotations

import json
import time

from carryforward.hook import disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.shapes import LogLine

BRIEF, SUBAGENT, CUE, RETRACTION, POINTER, NOTE = "brief", "subagent", "cue", "retraction", "pointer", "note"
FILE, FIX, STOP = "file", "fix", "stop"  # at a tool call
# Marks, which deliver nothing.
PROMPT, COMPACTED, JOURNALED = "prompt", "compacted", "journaled"
INJECTED, DRAWN = "injected", "drawn"
HANDOVER = "handover"  # which piece of work it was told of
STANDING = "standing"  # which instructions and skills it has
FOLDER = "sessions"


class Log:
    def __init__(self, home: str, session: str) -> None:
        self._path = disk.live(home, FOLDER, disk.file_name(session)) if session else ""
        self.lines: list[LogLine] = []
        for line in disk.read(self._path).splitlines():
            try:
                self.lines.append(json.loads(line))
            except ValueError:  # cut short by a full disk
                continue

    def add(self, read: str, items: dict[str, list[int]] | None = None, *, behind: bool = False) -> None:
        self.put({"read": read, "time": time.time(), "items": items or {}, "behind": behind})

    def add_size(self, text: str) -> None:
        """For the context bill, at four bytes a token."""
        self.put({"read": INJECTED, "time": time.time(), "tokens": -(-len(text.encode(errors="replace")) // 4)})

    def put(self, given: LogLine) -> None:
        self.lines.append(given)
        if self._path:
            disk.save(self._path, given, append=True)

    def last(self, read: str) -> LogLine | None:
        return next((given for given in reversed(self.lines) if given["read"] == read), None)

    def items(self, *reads: str) -> set[str]:
        return {name for given in self.lines if given["read"] in reads for name in given.get("items", ())}

    def believed(self) -> dict[str, int]:
        """The entries that the session was given and that were not retracted, each with its wording's checksum."""
        found: dict[str, int] = {}
        for given in self.lines:
            if given["read"] == RETRACTION:
                found = {name: wording for name, wording in found.items() if name not in given["items"]}
            found |= given.get("wording", {})
        return found
