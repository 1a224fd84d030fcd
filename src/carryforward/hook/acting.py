"""One call of the hook at a tool: a guard's stop, the entries of a file, or the fix of an error that was met before.

It runs at every tool call, and mostly has nothing to say. So each import waits until it is needed.
"""

from __future__ import annotations

import os

from carryforward.hook import disk, log, wording
from carryforward.hook.table import FILE, FILE_GLOBS, FIX, GUARDS, HEADER, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.actions import Action
    from carryforward.hook.place import Place
    from carryforward.hook.serving import Response
    from carryforward.hook.shapes import GuardRow, Line

_MOST_FILES = 40
_AROUND_A_PATH = "\"'`();,"


class ToolCall:
    def __init__(self, client: str, session: str, subagent: str, home: str, place: Place, table: Table) -> None:
        self._client, self._session, self._subagent = client, session, subagent
        self._home, self._place, self._table = home, place, table
        self.parts: list[str] = []
        self.notices: list[str] = []

    def stop(self, action: Action, *, is_logged: bool) -> str:
        """Why the call must not run, if a guard says so."""
        if not (action.command or action.changes) or not (rows := self._table.get(GUARDS)):
            return ""
        from carryforward.hook import guards

        found = [(guard, fitting) for guard, fitting in guards.broken(rows, action, self._place) if self._holds(guard)]
        if not found:
            return ""
        if is_logged:
            log.Log(self._home, self._session).add(log.STOP, {guard["id"]: [] for guard, _ in found})
        self.notices.append(wording.STOPPED.format(id=found[0][0]["id"]))
        return wording.fence("\n\n".join(wording.stop(guard["text"], fitting) for guard, fitting in found[:3]))

    def files(self, action: Action) -> None:
        named = [word.strip(_AROUND_A_PATH) for word in action.command.split() if "." in word or "/" in word]
        folder = os.path.join(self._place.folder, action.folder)
        opened = [path for word in named[:_MOST_FILES] if os.path.isfile(path := os.path.join(folder, word))]
        files = [*(os.path.join(folder, file) for file in (*action.changes, *action.reads)), *opened]
        tied = {name: path for file in files for path in self._place.names_of(file) for name in self._tied_to(path)}
        if tied and (history := self._log()) and not tied.keys() <= history.items(log.BRIEF, log.CUE, log.FILE):
            self._answer(history).of_files(tied)

    def fix(self, action: Action, output: str, *, failed: bool) -> None:
        from carryforward.hook import failures

        key = failures.met(action.command, output, failed=failed)
        found: Line | None = self._table.get(FIX + key) if key else None
        if found and (history := self._log()):
            self._answer(history).fix(found)

    def _tied_to(self, path: str) -> list[str]:
        rows = [*(self._table.get(FILE + path.rpartition("/")[2]) or ())]
        for folder in {"", *path.split("/")[:-1]}:
            rows += self._table.get(FILE_GLOBS + folder) or ()
        if not rows:
            return []
        from carryforward.hook.globs import covers

        return [name for glob, name in rows if covers(glob, path) or covers(f"*/{glob}", path)]

    def _holds(self, guard: GuardRow) -> bool:
        from carryforward.hook.conditions import Situation

        is_lifted = os.path.exists(disk.lifted_file(self._home, self._session, guard["id"]))
        return not is_lifted and Situation(self._place).allows(guard)

    def _log(self) -> log.Log | None:
        """None in a control session. A subagent has seen nothing of what its session was given."""
        history = log.Log(self._home, self._session)
        if self._table.get(HEADER).get("control") and (history.last(log.DRAWN) or {"withheld": True})["withheld"]:
            return None
        return log.Log(self._home, f"{self._session}-{self._subagent}") if self._subagent else history

    def _answer(self, history: log.Log) -> Response:
        from carryforward.hook.conditions import Situation
        from carryforward.hook.serving import Response

        answer = Response(
            self._table, self._client, "" if self._subagent else self._session, history, Situation(self._place)
        )
        answer.parts, answer.notices = self.parts, self.notices
        return answer


def lift(home: str, session: str, table: Table, prompt: str) -> list[str]:
    """The guards that the person lifts by a line of their prompt. The agent cannot write one."""
    import re

    lead = r"^[^\w\n]*(?:(?:please|ok|okay|yes|fine|then|just)[^\w\n]+)*"  # within one line, or it is quadratic
    asked = re.findall(rf"{lead}lift guard\W+(\w+)", prompt.lower(), re.MULTILINE)
    guards: list[GuardRow] = (table.get(GUARDS) or []) if asked and session else []
    names = [one["id"] for one in guards if any(len(name) >= 4 and one["id"].startswith(name) for name in asked)]
    return [name for name in names if disk.touch(disk.lifted_file(home, session, name))]
