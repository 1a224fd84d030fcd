"""One call of the hook: what a session is given, and what is queued, at each kind of event."""

from __future__ import annotations

import json
import os
import sys
import time

from carryforward.hook import control, disk, handover, log, wording
from carryforward.hook.conditions import Situation
from carryforward.hook.jobs import Queue
from carryforward.hook.place import Place
from carryforward.hook.serving import Response
from carryforward.hook.table import HEADER, Table, is_outdated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.dialects import Dialect
    from carryforward.hook.shapes import Header, Job

NOTE_OFF, NOTE_WHOLE = "off", "whole"  # any other setting gives a pointer
_NOTE_WRITER = "carryforward.background.first_note"
_NOTE_SECONDS = 2


class HookCall:
    def __init__(self, call: Dialect, home: str) -> None:
        self.client, self.home, self.session = call.client, home, call.session
        self.place = Place(call.folder or os.getcwd())
        self.project = self.place.project(home)
        self.queue = Queue(home, self.project)
        self.log = log.Log(home, self.session)
        self.failing = self.in_control = False
        self.job: Job = {
            "client": self.client,
            "session": self.session,
            "folder": self.place.folder,
            "project": self.project,
            "transcript": call.transcript,
        }

    def start(self, source: str, *, deferred: bool) -> Response | None:
        """A brief that is deferred comes with the first prompt."""
        self.queue.note_open(self.session)
        self.queue.take_up_deferred()
        self.queue.pick_up_turns()
        if self.queue.missed():  # the worker looks for them in the agents' histories
            self.queue.add({**self.job, "transcript": ""})
        table = self._table(whole_tree=True)
        self.queue.start_worker()
        syncing = self.queue.start_sync()  # the first prompt brings what teammates have added
        if self.queue.busy() and not deferred:
            self.queue.wait()
            table = self._table(refresh=False)
        outcome = disk.load(disk.outcome_file(self.home, self.client))
        self.failing = bool(self.queue.stuck() or self.queue.missed() or (outcome and outcome["error"]))
        if source in ("compact", "clear"):
            self.log.add(log.COMPACTED)
        if table and self._is_control(table):
            return None
        if deferred or not table:
            self.log.add(log.BRIEF, behind=True)
            return None
        answer = self._answer(table)
        if source == "resume" and self.log.items(log.BRIEF):
            answer.retractions()
            answer.rest_of_brief(behind=syncing or self.queue.busy())
        else:
            answer.brief(behind=syncing or self.queue.busy())
        if source == "compact":
            answer.handover(handover.own(handover.pieces(self.home, self.project), self.session), self.session)
        elif source != "resume" and not self.queue.is_behind():  # else it comes with the first prompt
            self._hand_over(answer)
        if withheld := table.get(HEADER)["withheld"]:
            answer.notices.append(
                f"{wording.notice('withholding', withheld)} that you asked to forget: run `carry review`"
            )
        if doubted := table.get(HEADER).get("doubted"):
            answer.notices.append(
                f"{wording.notice('leaving out', doubted)} that you may have taken back: run `carry review`"
            )
        if undecided := table.get(HEADER).get("undecided"):
            answer.notices.append(f"{wording.notice('keeping', undecided)} from your team: run `carry review`")
        return answer

    def subagent(self) -> Response | None:
        if os.path.exists(disk.rule_file(self.home, self.project)):
            self._catch_up()
        if not (table := self._table(refresh=False)) or self._is_control(table):
            return None
        answer = self._answer(table)
        answer.constraints()
        return answer

    def begin_turn(self) -> None:
        # The others' turns are derived at once only for a session that is known to be open.
        if not self.queue.counts_as_open(self.session) and self.queue.deferred():
            self._catch_up()
        self.queue.note_open(self.session)
        if self.job["transcript"]:
            self.queue.begin_turn(self.job)

    def prompt(self, prompt: str) -> Response | None:
        from carryforward.hook.prompts import typed

        opening, first = self.log.last(log.BRIEF), not self.log.last(log.PROMPT)
        behind = bool(opening and opening["behind"])
        if behind and first:
            self.queue.wait()
        if not (table := self._table()):
            self.queue.start_worker()
            return None
        header: Header = table.get(HEADER)
        if not (words := typed(prompt)) or self._is_control(table):
            return None
        answer = self._answer(table, words)
        answer.retractions()
        if behind:
            answer.rest_of_brief(behind=self.queue.busy())
        if behind and first and not self.log.last(log.COMPACTED):
            self._hand_over(answer)
        answer.cues()
        setting = os.environ.get("CARRY_HOOKS_NOTE") or header["note"]
        if first and setting == NOTE_WHOLE and self.session:
            answer.note(*self._note(words, answer.room()))
        if setting != NOTE_OFF and not answer.has_note:
            answer.pointer()
        if first:
            self.log.add(log.PROMPT)
        return answer

    def capture(self, *, turn_is_over: bool) -> None:
        if self.job.get("ended"):
            self.queue.note_closed(self.session)
        elif turn_is_over:
            waiting = self.queue.waiting(self.session)  # a whole capture that is asked for stays one
            self.job["turn"] = not waiting or waiting.get("turn", False)
        if self.job["transcript"] or self.log.lines:
            self.failing = not self.queue.add(self.job)
            if turn_is_over and not self.failing:
                self.queue.end_turn(self.job)
            self.queue.start_worker()

    def _catch_up(self) -> None:
        self.queue.take_up_deferred()
        self.queue.start_worker()
        self.queue.wait()

    def _hand_over(self, answer: Response) -> None:
        """At the first prompt too, where the last session was still being taken in as this one opened."""
        found = [one for one in handover.pieces(self.home, self.project) if one["session"] != self.session]
        name = piece["id"] if (piece := handover.chosen(found, self.place)) else ""
        if name not in self.log.items(log.HANDOVER):
            answer.handover(handover.text(self.home, found, self.place, time.time()), name)

    def _table(self, *, refresh: bool = True, whole_tree: bool = False) -> Table | None:
        """The last good one. Where it is missing, or older than the settings or an edit, a new one is asked for."""
        self.project = self.project or self.place.project(self.home)
        table = Table.open(os.path.join(self.home, "cache", self.project, disk.TABLE))
        if refresh and (not table or is_outdated(table, whole_tree=whole_tree)):
            self.queue.add({**self.job, "transcript": ""})
        return table

    def _is_control(self, table: Table) -> bool:
        self.in_control = bool(self.session) and control.withholds(table.get(HEADER).get("control", 0), self.log)
        return self.in_control

    def _answer(self, table: Table, prompt: str = "") -> Response:
        return Response(table, self.client, self.session, self.log, Situation(self.place, prompt))

    def _note(self, task: str, room: int) -> tuple[str, list[str]]:
        """A note needs the store and the search index, so a process that we can give up on writes it."""
        import subprocess

        command = [sys.executable, "-P", "-m", _NOTE_WRITER, self.home, self.place.folder, str(room)]
        try:
            done = subprocess.run(command, input=json.dumps(task).encode(), capture_output=True, timeout=_NOTE_SECONDS)
            text, refs = json.loads(done.stdout)
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return "", []
        return text, refs
