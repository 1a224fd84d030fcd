"""What to do at each event. Every client's payload has the same shape; OpenCode's comes from our own plugin."""

from __future__ import annotations

import errno
import json
import os
import sys

from carryforward.hook import control, disk, log, wording
from carryforward.hook.conditions import Situation
from carryforward.hook.jobs import Queue
from carryforward.hook.place import EXCLUDED, Place
from carryforward.hook.serving import Answer
from carryforward.hook.table import HEADER, TREE, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.shapes import Header, Job

CLIENTS = ("claude", "codex", "gemini", "opencode")
START, SUBAGENT = "SessionStart", "SubagentStart"
PROMPTS = ("UserPromptSubmit", "BeforeAgent")
END = "SessionEnd"
TURN_ENDS = ("Stop", "AfterAgent", END)
# Gemini's PreCompress is left out: it fires before every request, whether or not anything is compressed.
BEFORE_COMPACTION = "PreCompact"
NOTE_OFF, NOTE_WHOLE = "off", "whole"  # any other setting gives a pointer
_NOTE_WRITER = "carryforward.pipeline.first_note"
_NOTE_SECONDS = 2


def run(arguments: list[str]) -> None:
    """Answers the payload on standard input. Whatever goes wrong, the session goes on."""
    try:
        if len(arguments) != 1 or arguments[0] not in CLIENTS:
            raise ValueError(f"name one client: {', '.join(CLIENTS)}")
        if output := respond(arguments[0], payload_of(sys.stdin.buffer.read()), disk.default_home()):
            # Escaped to ASCII, so that no encoding can spoil it, and unbuffered, so that no error comes at exit.
            os.write(sys.stdout.fileno(), json.dumps(output).encode() + b"\n")
    except Exception as error:
        try:  # noqa: SIM105 (contextlib is slow to import)
            os.write(2, f"carry hook: {type(error).__name__}: {error}\n".encode(errors="replace"))
        except OSError:
            pass


def payload_of(data: bytes) -> dict[str, object]:
    """Empty, with a word to standard error, where it is no JSON object."""
    try:
        payload = json.loads(data.decode("utf-8", "replace").lstrip("\ufeff")) if data.strip() else {}
    except (ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        return payload
    print("carry hook: the payload is not a JSON object", file=sys.stderr)
    return {}


def respond(client: str, payload: dict[str, object], home: str) -> dict[str, object]:
    fields = {name: value for name, value in payload.items() if isinstance(value, str)}
    event, session = fields.get("hook_event_name", ""), fields.get("session_id", "")
    if not event or _withheld(home, event, session, fields.get("transcript_path", "")):
        return {}
    if not all(_is_path(fields.get(name, "")) for name in ("cwd", "transcript_path")):
        return {}
    visit = _Visit(client, fields, home)
    if visit.project == EXCLUDED:
        return {}
    answer = None
    if event == START:
        answer = visit.start(fields.get("source", ""))
    elif event == SUBAGENT:
        answer = visit.subagent()
    elif event in PROMPTS and not fields.get("agent_id"):
        answer = visit.prompt(fields.get("prompt", ""))
    elif event in (*TURN_ENDS, BEFORE_COMPACTION):
        visit.job["ended"] = event in (END, BEFORE_COMPACTION)
        visit.capture(turn_is_over=event in TURN_ENDS)
    parts, notices = (answer.parts, answer.notices) if answer else ([], [])
    if event == START and visit.failing:
        parts, notices = [*parts, wording.FAILING], [*notices, "capture is failing: run `carry doctor`"]
    output: dict[str, object] = {}
    if text := "\n\n".join(filter(None, parts)):
        output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": wording.fence(text)}
        visit.log.add_size(wording.fence(text))
    if event == START and visit.in_control:
        notices = [*notices, control.NOTICE]
    if notice := ", ".join(filter(None, notices)):
        output["systemMessage"] = f"carry: {notice}"
    return output


def _is_path(text: str) -> bool:
    """A job with a path that cannot exist would fail for ever."""
    try:
        os.stat(text)
    except ValueError:
        return False
    except OSError as error:
        return error.errno != errno.ENAMETOOLONG
    return True


def _withheld(home: str, event: str, session: str, transcript: str) -> bool:
    """A transcript is captured whole, so one prompt in private or during a pause keeps all of its session out."""
    private = os.environ.get(disk.PRIVATE_VARIABLE, "").lower() not in ("", "0", "false", "no")
    paused = os.path.exists(disk.pause_file(home))
    if session and (private or (paused and event in PROMPTS)):
        disk.save(disk.private_file(home, session), transcript)
    return private or paused or disk.is_private(home, session)


class _Visit:
    def __init__(self, client: str, fields: dict[str, str], home: str) -> None:
        self.client, self.home, self.session = client, home, fields.get("session_id", "")
        self.place = Place(fields.get("cwd") or os.getcwd())
        self.project = self.place.project(home)
        self.queue = Queue(home, self.project)
        self.log = log.Log(home, self.session)
        self.failing = self.in_control = False
        self.job: Job = {
            "client": client,
            "session": self.session,
            "folder": self.place.folder,
            "project": self.project,
            "transcript": fields.get("transcript_path", ""),
        }

    def start(self, source: str) -> Answer | None:
        self.queue.pick_up_turns()
        table = self._table(whole_tree=True)
        self.queue.start_worker()
        syncing = self.queue.start_sync()  # the first prompt brings what teammates have added
        # Gemini's headless mode puts this event's text before the first prompt, and then drops that whole prompt when
        # the session is resumed. So when Gemini itself is asking, the brief waits for the prompt's own event.
        deferred = self.client == "gemini" and "GEMINI_SESSION_ID" in os.environ
        if self.queue.busy() and not deferred:
            self.queue.wait()
            table = self._table(refresh=False)
        outcome = disk.load(disk.outcome_file(self.home, self.client))
        self.failing = bool(self.queue.stuck() or (outcome and outcome["error"]))
        if source in ("compact", "clear"):
            self.log.add(log.COMPACTED)
        if table and self._withholds(table):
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
        return answer

    def subagent(self) -> Answer | None:
        if not (table := self._table(refresh=False)) or self._withholds(table):
            return None
        answer = self._answer(table)
        answer.constraints()
        return answer

    def prompt(self, prompt: str) -> Answer | None:
        from carryforward.hook.prompts import typed

        if self.job["transcript"]:
            self.queue.begin_turn(self.job)
        opening, first = self.log.last(log.BRIEF), not self.log.last(log.PROMPT)
        behind = bool(opening and opening["behind"])
        if behind and first:
            self.queue.wait()
        if not (table := self._table()):
            self.queue.start_worker()
            return None
        header: Header = table.get(HEADER)
        if not (words := typed(prompt, header["machine_openings"])) or self._withholds(table):
            return None
        answer = self._answer(table, words)
        answer.retractions()
        if behind:
            answer.rest_of_brief(behind=self.queue.busy())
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
        if self.job["transcript"] or self.log.lines:
            if self.queue.add(self.job) and turn_is_over:
                self.queue.end_turn(self.job)
            self.queue.start_worker()

    def _table(self, *, refresh: bool = True, whole_tree: bool = False) -> Table | None:
        """The last good one. Where it is missing, or older than the settings or an edit, a new one is asked for."""
        self.project = self.project or self.place.project(self.home)
        table = Table.open(os.path.join(self.home, "cache", self.project, disk.TABLE))
        watched = table.get(HEADER)["watched"] if table else {}
        if whole_tree and table and (tree := table.get(TREE)):
            watched |= {f"{tree[0]}/{path.rstrip('/')}": stamp for path, stamp in tree[1].items()}
        if refresh and (not table or any(disk.stamp(path) != stamp for path, stamp in watched.items())):
            self.queue.add({**self.job, "transcript": ""})
        return table

    def _withholds(self, table: Table) -> bool:
        self.in_control = bool(self.session) and control.withholds(table.get(HEADER).get("control", 0), self.log)
        return self.in_control

    def _answer(self, table: Table, prompt: str = "") -> Answer:
        return Answer(table, self.client, self.session, self.log, Situation(self.place, prompt))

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
