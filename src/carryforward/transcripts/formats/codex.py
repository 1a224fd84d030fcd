"""Codex rollouts: JSON Lines of `{timestamp, type, payload}`, or bare items in the oldest.

Most turns are written twice: as an item sent to the model, and as an event shown to the person. Prompts are read from
the events, which hold nothing injected; replies and tool calls from the items, which are complete.
"""

import hashlib
import re

from carryforward.own_words import RELAYED_OPENINGS, relayed_text, typed_text
from carryforward.records.session import Act, Problem, Session, Speaker
from carryforward.transcripts import dialogue
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import json_lines, json_value, sniff_lines
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, list_at, record_at, records_at, text_at, text_of

NAME = "codex"
TAKES_BYTES = True

ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
# For a rollout whose first record is longer than the head.
OWN_START = re.compile(r'^\{[^{\n]{0,200}"type": ?"session_meta", ?"payload"', re.MULTILINE)
CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
RESULTS = ("function_call_output", "custom_tool_call_output")
EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,10})$", re.MULTILINE)
# How the output begins of a call that never ran to an exit code.
FAILURES = ("apply_patch verification failed", "exec_command failed", "failed ", "execution error", "aborted")
TYPED = ("user.text", "user.image")  # the kinds of content that a person gives
HEADLESS = ("exec", "mcp")
PARENTS = (("forked_from_id",), ("source", "subagent", "thread_spawn", "parent_thread_id"))
# What the button under a proposed plan sends.
APPROVAL = "Implement the plan."
# Version 7 UUIDs sort by the time at which they were made.
TIMED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7")
MILLISECOND = 13  # the length of the part that holds the time


def sniff(text: str) -> float:
    return sniff_lines(text, OWN_START, _sureness)


def read(text: str | bytes) -> Session:
    problems: list[Problem] = []
    records = list(json_lines(text, problems))
    head = records[0][1] if records else {}
    meta = next((_payload(record) for _, record in records if record.get("type") == "session_meta"), None)
    meta = meta or ({} if "type" in head else head)
    rollout = _Rollout(meta, [_payload(record) for _, record in records])
    for line, record in records:
        rollout.take(line, record)
    return Session(
        format=NAME,
        events=rollout.talk.events,
        id=text_at(meta, "id"),
        started=parse_time(meta.get("timestamp")) or parse_time(head.get("timestamp")),
        cwd=rollout.cwd,
        remote=text_at(meta, "git", "repository_url"),
        moves=rollout.moves,
        parents=[name for path in PARENTS if (name := text_at(meta, *path))],
        scripted=rollout.is_subagent or rollout.headless,
        problems=problems,
    )


def _sureness(record: Record) -> float:
    if record.get("type") in ENVELOPES and "payload" in record:
        return 0.9
    is_oldest = record.get("record_type") == "state" or {"id", "timestamp", "instructions"} <= record.keys()
    is_item = (
        record.get("type") == "message" and dig(next(iter(list_at(record, "content")), None), "type") == "input_text"
    )
    return 0.7 if is_oldest or is_item else 0


def _payload(record: Record) -> Record:
    return record_at(record, "payload") if "payload" in record else record


def _shown(payload: Record, old_type: str, new_type: str) -> str | None:
    """The text of an event that shows a message, in the older form or the newer."""
    if payload.get("type") == old_type and "message" in payload:
        return text_at(payload, "message")
    if payload.get("type") == "item_completed" and dig(payload, "item", "type") == new_type:
        return "\n".join(text_at(part, "text") for part in records_at(payload, "item", "content"))
    return None


def _outcome(output: object) -> tuple[str, bool]:
    text = text_of(output) or text_at(output, "content")
    if text.startswith('{"output"') and (wrapped := json_value(text)):
        return text_at(wrapped, "output"), bool(dig(wrapped, "metadata", "exit_code"))
    header, mark, body = text.partition("\nOutput:\n")
    if code := EXIT_CODE.search(header, 0, 300):
        return body if mark else text, int(code[1]) != 0
    return text, text.startswith(FAILURES) or text in dialogue.REFUSALS or dig(output, "success") is False


class _Rollout:
    def __init__(self, meta: Record, payloads: list[Record]) -> None:
        self.id = text_at(meta, "id")
        self.is_subagent = bool(dig(meta, "source", "subagent")) or meta.get("thread_source") == "subagent"
        self.headless = meta.get("source") in HEADLESS or meta.get("thread_source") == "automation"
        self.talk = Conversation(has_person=not self.is_subagent)
        self.cwd, self.branch = text_at(meta, "cwd"), text_at(meta, "git", "branch")
        self.shows_prompts = any(_shown(payload, "user_message", "UserMessage") is not None for payload in payloads)
        self.has_replies = any(payload.get("role") == "assistant" for payload in payloads)
        self.has_calls = any(payload.get("type") in CALLS for payload in payloads)
        self.turn = ""
        # A fork replays its parent's turns at new times, so ids come from the turn's id and its prompt. Where turns
        # have no id, the original session's id and every prompt so far stand in. A subagent's events get none, or
        # its copy of a turn could be kept in the place of the person's own.
        self.prompt_id = "" if self.is_subagent else text_at(meta, "forked_from_id") or self.id
        self.prompt_starts: list[int] = []
        self.in_review = False
        self.moves: list[tuple[int, str]] = []
        self.marked_as_not_typed = ""  # the event that shows this text again does not repeat the mark

    def take(self, line: int, record: Record) -> None:
        payload, envelope = _payload(record), record.get("type")
        kind = payload.get("type")
        if envelope == "turn_context" or kind == "task_started":
            self.turn = text_at(payload, "turn_id")
            self.work_in(line, text_at(payload, "cwd"))
        if self.is_replayed():
            return
        place = Origin(line, line, self.prompt_id, parse_time(record.get("timestamp")), branch=self.branch)
        place.headless = self.headless
        if envelope == "event_msg":
            self.event(place, payload)
        elif envelope == "compacted":
            self.talk.summary(place, text_at(payload, "message"))
        elif kind == "message":
            self.message(place, payload)
        elif kind in CALLS:
            name = text_at(payload, "name") or str(kind).removesuffix("_call")
            arguments = payload.get("arguments") or payload.get("input") or payload.get("action")
            self.talk.call(place, text_at(payload, "call_id"), name, arguments)
        elif kind in RESULTS:
            output, failed = _outcome(payload.get("output"))
            call = self.talk.take(text_at(payload, "call_id"))
            self.talk.result(place, call, output, failed, ran=output not in dialogue.REFUSALS)

    def work_in(self, line: int, folder: str) -> None:
        self.cwd = self.cwd or folder
        if folder and folder != (self.moves[-1][1] if self.moves else self.cwd):
            # The older rollouts give a turn's folder after its prompt.
            last = self.talk.events[-1] if self.talk.events else None
            self.moves.append((last.line if last and last.is_prompt else line, folder))

    def is_replayed(self) -> bool:
        """Whether this turn began before the subagent did, and so is its parent's."""
        are_timed = self.is_subagent and TIMED_ID.match(self.turn) and TIMED_ID.match(self.id)
        return bool(are_timed) and self.turn[:MILLISECOND] < self.id[:MILLISECOND]

    def event(self, place: Origin, payload: Record) -> None:
        kind = payload.get("type")
        if (prompt := _shown(payload, "user_message", "UserMessage")) is not None:
            if not self.marked_as_not_typed or prompt.strip() != self.marked_as_not_typed:
                self.prompt(place, [prompt])
        elif not self.has_replies and (reply := _shown(payload, "agent_message", "AgentMessage")):
            self.reply(place, reply)
        elif not self.has_calls and dig(payload, "item", "type") == "CommandExecution":
            item = record_at(payload, "item")
            output = first_text(item, ("aggregated_output", "stdout", "stderr"))
            self.talk.finished_call(place, "shell", item, output, bool(item.get("exit_code")), ran=True)
        elif kind == "turn_aborted" and payload.get("reason") in (None, "interrupted"):
            self.talk.interrupt(place)
        elif kind in ("entered_review_mode", "exited_review_mode", "task_complete"):
            self.in_review = kind == "entered_review_mode"
        elif kind == "thread_rolled_back" and isinstance(count := payload.get("num_turns"), int) and count > 0:
            del self.talk.events[min(self.prompt_starts[-count:], default=len(self.talk.events)) :]
            del self.prompt_starts[-count:]

    def message(self, place: Origin, payload: Record) -> None:
        text = text_of(payload.get("content"))
        if payload.get("role") == "assistant":
            is_summary = dig(payload, "metadata", "compaction_output")
            (self.talk.summary if is_summary else self.reply)(place, text)
        elif payload.get("role") == "user":
            kinds = list_at(payload, "internal_chat_message_metadata_passthrough", "content_item_kinds")
            self.marked_as_not_typed = text.strip() if kinds and not any(kind in TYPED for kind in kinds) else ""
            if self.marked_as_not_typed:
                self.talk.machine(place, relayed_text(text))
            elif self.shows_prompts:
                self.talk.machine(place, text if text.lstrip().startswith(RELAYED_OPENINGS) else "")
            else:
                self.cwd = self.cwd or text.partition("<cwd>")[2].partition("</cwd>")[0]
                self.prompt(place, [text_of(block) for block in list_at(payload, "content")] or [text])

    def prompt(self, place: Origin, blocks: list[str]) -> None:
        if typed := "".join(map(typed_text, blocks)):
            self.prompt_starts.append(len(self.talk.events))
            if self.prompt_id:
                origin = self.turn if TIMED_ID.match(self.turn) else self.prompt_id
                place.id = self.prompt_id = hashlib.sha256(f"{origin}{typed}".encode()).hexdigest()[:32]
        if self.in_review:
            self.talk.machine(place, typed)
        elif typed == APPROVAL and any(event.act is Act.PLAN for event in self.talk.events[-3:]):
            self.talk.add(place, Speaker.PERSON, Act.APPROVE)
        else:
            self.talk.prompt(place, *blocks)

    def reply(self, place: Origin, text: str) -> None:
        before, _, rest = text.partition("<proposed_plan>")
        plan, _, after = rest.partition("</proposed_plan>")
        self.talk.reply(place, before + after)
        self.talk.plan(place, plan)
