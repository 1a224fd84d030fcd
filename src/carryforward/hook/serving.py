"""Puts one answer together from a project's prebuilt table, and notes in the session's log what it gave."""

from __future__ import annotations

import time

from carryforward.hook import log, matching, wording
from carryforward.hook.table import OPENING
from carryforward.hook.words import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.conditions import Situation
    from carryforward.hook.shapes import Line, Opening
    from carryforward.hook.table import Table

# Claude Code and Codex cut what is injected at 10,000 characters.
_MOST_BYTES = 9800


class Response:
    def __init__(self, table: Table, client: str, session: str, history: log.Log, now: Situation) -> None:
        self._table, self._client, self._session, self._log, self._now = table, client, session, history, now
        self._opening: Opening = table.get(OPENING + client)
        self.parts: list[str] = []
        self.notices: list[str] = []
        self.has_note = False

    def room(self) -> int:
        return _MOST_BYTES - sum(len(part.encode()) + 2 for part in self.parts)

    def brief(self, *, behind: bool) -> None:
        lines = self._briefed()
        dropped = {line["text"] for line in lines if not self._now.allows(line)}
        lines = [line for line in lines if line["text"] not in dropped]
        self._give(log.BRIEF, wording.without(self._opening["text"], dropped), lines, "carried", behind=behind)
        if standing := self._opening.get("standing"):
            self._log_standing(standing)

    def handover(self, text: str, name: str) -> None:
        if text and len(text.encode()) <= self.room():
            self.parts.append(text)
            self.notices.append("handed over the last work")
            self._log.add(log.HANDOVER, {name: []})

    def rest_of_brief(self, *, behind: bool) -> None:
        """For a session that still has its opening, or that opened before the brief was ready."""
        if not self._log.items(log.BRIEF) and not self._log.last(log.PROMPT):
            return self.brief(behind=behind)
        self._new_standing()
        held = self._held()
        lines = [line for line in self._briefed() if self._now.allows(line) and not self._has(line, held)]
        text = wording.block(wording.LATE, [line["text"] for line in lines])
        return self._give(log.BRIEF, text, lines, "carried", behind=behind)

    def constraints(self) -> None:
        lines = [line for line in self._briefed() if line.get("constraint") and self._now.allows(line)]
        if lines:
            self.parts.append(wording.block(wording.SUBAGENT, [line["text"] for line in lines]))
            self._log.add(log.SUBAGENT, {line["id"]: [] for line in lines})
        self.parts.append(self._opening.get("standing", ""))

    def retractions(self) -> None:
        """Says which of the lines that the session was given have been retired or reworded since."""
        changed = self._changed()
        while changed and len(_corrections(changed).encode()) > self.room() // 2:
            changed.popitem()  # the next prompt takes it
        if changed:
            self.parts.append(_corrections(changed))
            self.notices.append(wording.notice("corrected", len({line["id"] for line in changed.values()})))
            names: dict[str, list[int]] = {name: [] for name in changed}
            reworded = {name: checksum(line["text"]) for name, line in changed.items() if not line.get("retired")}
            self._log.put({"read": log.RETRACTION, "time": time.time(), "items": names, "wording": reworded})

    def cues(self) -> None:
        held = self._held()
        found = matching.cues(
            self._table, self._now, lambda line: self._has(line, held) or self._client in line.get("known_to", ())
        )
        if found:
            lines = [line for line, _ in found]
            text = wording.block(wording.CUE, [line["text"] for line in lines])
            self._give(log.CUE, text, lines, "recalled", fired={line["id"]: fired for line, fired in found})

    def of_files(self, tied: dict[str, str]) -> None:
        """`tied` has the file that each entry is tied to, best entry first."""
        held, lines = self._held(), []
        for line in filter(None, (matching.line_of(self._table, name) for name in tied)):
            if self._now.allows(line) and not self._has(line, held) and self._client not in line.get("known_to", ()):
                lines.append(line)
        if lines := lines[: matching.MOST_CUES]:
            files = ", ".join(dict.fromkeys(tied[line["id"]] for line in lines)).replace("<", "")
            text = wording.block(wording.FILES.format(files=files), [line["text"] for line in lines])
            self._give(log.FILE, text, lines, "recalled")

    def fix(self, line: Line) -> None:
        if not self._has(line, self._log.items(log.FIX)):
            self.parts.append(line["text"])
            self.notices.append("recalled what mended this error before")
            self._log.add(log.FIX, {line["id"]: []})

    def pointer(self) -> None:
        given = self._log.items(log.POINTER, log.NOTE)
        line = matching.episode(self._table, self._now, lambda line: self._has(line, given))
        if line and len(line["text"].encode()) <= self.room():
            self.parts.append(line["text"])
            self._log.add(log.POINTER, {line["id"]: []})

    def note(self, text: str, refs: list[str]) -> None:
        if text and len(text.encode()) <= self.room():
            self.parts.append(text)
            self.has_note = True
            self.notices.append("added a note on past work")
            self._log.add(log.NOTE, {ref: [] for ref in refs})

    def _changed(self) -> dict[str, Line]:
        """Each line as it is now, by the id under which it was given. It may have been merged into another since."""
        return {
            name: line
            for name, given in self._log.believed().items()
            if (line := matching.line_of(self._table, name))
            and checksum(line["text"]) != given
            and (line.get("retired") or (line["id"] == name and not self._said_here(line)))
        }

    def _new_standing(self) -> None:
        """Gives the instructions and skills, where they have changed since the session was given them."""
        standing, given = self._opening.get("standing", ""), self._log.last(log.STANDING)
        known = given and given["wording"][""] == checksum(standing)
        if standing and not known and len(standing.encode()) < self.room():
            self.parts.append(standing)
            self._log_standing(standing)

    def _log_standing(self, standing: str) -> None:
        self._log.put({"read": log.STANDING, "time": time.time(), "wording": {"": checksum(standing)}})

    def _briefed(self) -> list[Line]:
        return [line for name in self._opening["ids"] if (line := matching.line_of(self._table, name))]

    def _held(self) -> set[str]:
        """What the session was given, under today's ids."""
        lines = (matching.line_of(self._table, name) for name in self._log.items(log.BRIEF, log.CUE, log.FILE))
        return {line["id"] for line in lines if line}

    def _has(self, line: Line, held: set[str]) -> bool:
        return line["id"] in held or (self._said_here(line) and not self._log.last(log.COMPACTED))

    def _said_here(self, line: Line) -> bool:
        return self._session in line.get("said_in", ())

    def _give(
        self,
        read: str,
        text: str,
        lines: list[Line],
        verb: str,
        *,
        fired: dict[str, list[int]] | None = None,
        behind: bool = False,
    ) -> None:
        if len(text.encode()) > self.room():
            return
        self.parts.append(text)
        self.notices.append(wording.notice(verb, len(lines)))
        items = fired or {line["id"]: [] for line in lines}
        worded = {line["id"]: checksum(line["text"]) for line in lines}
        self._log.put({"read": read, "time": time.time(), "items": items, "wording": worded, "behind": behind})


def _corrections(changed: dict[str, Line]) -> str:
    texts = {
        line["id"]: line["text"] if line.get("retired") else f"- Now reads: {line['text'].removeprefix('- ')}"
        for line in changed.values()
    }
    return wording.block(wording.CHANGED, [*texts.values()])
