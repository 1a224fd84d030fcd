"""Turns the records of a Claude Code log into events."""

import re
import zlib

from msgspec import structs

from carryforward.own_words import relayed_text, typed_text
from carryforward.records.session import Act, Event, Problem, Speaker
from carryforward.transcripts import dialogue
from carryforward.transcripts.conversation import Conversation, Origin, Pending
from carryforward.transcripts.formats.claude_code.log import LogEntry, Message, Numbered, is_human
from carryforward.transcripts.jsontext import json_value
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, text_at, text_of, texts_of

TASK_NUMBER = re.compile(r"Task #(\w{1,40}) created")
# The model named on replies that the client wrote itself, such as an API error.
NO_MODEL = "<synthetic>"
WITH_DETAILS = dialogue.QUESTION_TOOLS | dialogue.PLAN_TOOLS


def events_of(entries: list[Numbered], is_subagent: bool, problems: list[Problem]) -> list[Event]:
    turns = _Turns(is_subagent, next((entry.is_headless for _, entry in entries if entry.entrypoint), False))
    for line, entry in entries:
        if entry.is_turn and not isinstance(entry.body, str | list | dict):
            problems.append(Problem(f"a record of type '{entry.type}' has no message content", line))
        elif entry.is_turn or entry.type in ("queue-operation", "attachment") or entry.subtype == "away_summary":
            turns.take(line, entry)
    return turns.finish()


class _Turns:
    def __init__(self, is_subagent: bool, headless: bool) -> None:
        self.talk = Conversation(has_person=not is_subagent)
        self.is_subagent = is_subagent
        self.branch = ""
        self.headless = headless  # the queue's records do not say, so they go by the turns around them
        self.queued: list[Event] = []
        self.withdrawn: set[int] = set()  # the lines of queued texts that were taken back, or logged again
        self.tasks: dict[str, tuple[str, str]] = {}
        self.tasks_since = 0

    def take(self, line: int, entry: LogEntry) -> None:
        self.branch = entry.git_branch or self.branch
        aside = bool(entry.is_sidechain) and not self.is_subagent
        place = Origin(line, line, entry.uuid or "", parse_time(entry.timestamp), branch=self.branch, aside=aside)
        if entry.entrypoint or entry.prompt_source:
            self.headless = entry.is_headless
        place.headless = self.headless
        if entry.type == "assistant":
            self.assistant(place, entry)
        elif entry.type == "user":
            self.user(place, entry)
        elif entry.type == "queue-operation":
            self.queue(place, entry)
        elif entry.type == "attachment":
            self.attachment(place, entry.attachment)
        else:
            self.talk.summary(place, text_of(entry.content))

    def finish(self) -> list[Event]:
        events = [event for event in self.talk.events if event.line not in self.withdrawn]
        # Approving a plan with a cleared context is logged as a refusal. The next session opens with the approval.
        if [event.act for event in events[-2:]] == [Act.PLAN, Act.REJECT] and not events[-1].text:
            events.pop()
        return events

    def assistant(self, place: Origin, entry: LogEntry) -> None:
        if entry.is_api_error_message or (isinstance(entry.message, Message) and entry.message.model == NO_MODEL):
            return
        for block in entry.body if isinstance(entry.body, list) else [entry.body]:
            if dig(block, "type") == "tool_use":
                self.talk.call(place, text_at(block, "id"), text_at(block, "name"), dig(block, "input"))
            else:
                self.talk.reply(place, text_of(block))

    def user(self, place: Origin, entry: LogEntry) -> None:
        for block in entry.body if isinstance(entry.body, list) else ():
            if dig(block, "type") == "tool_result":
                self.result(place, entry, block)
        if not (texts := texts_of(entry.body)):
            return
        text = "\n\n".join(texts)
        if entry.is_compact_summary:
            self.talk.summary(place, text)
        elif entry.is_machine_made:
            self.unqueue(typed_text(text))  # scheduled prompts pass through the queue too
            self.talk.machine(place, relayed_text(text) or typed_text(text))
        else:
            self.prompt(place, texts)

    def result(self, place: Origin, entry: LogEntry, block: Record) -> None:
        call = self.talk.take(text_at(block, "tool_use_id"), entry.made_in or "")
        output, failed, details = text_of(block.get("content")), bool(block.get("is_error")), None
        if call and call.tool in WITH_DETAILS:
            details = json_value(bytes(entry.tool_use_result).decode("utf-8"))
        self.talk.result(place, call, output, failed, details)
        if call and call.tool in dialogue.TASK_TOOLS and not failed and not place.aside:
            self.task(place, call, output)

    def task(self, place: Origin, call: Pending, output: str) -> None:
        created = TASK_NUMBER.match(output)
        number = created[1] if created else str(call.arguments.get("taskId"))
        if not created and number not in self.tasks:
            return
        if created and all(status in dialogue.DONE + dialogue.DROPPED for _, status in self.tasks.values()):
            self.tasks, self.tasks_since = {}, call.place.line  # the client clears a finished list
        before = subject, status = self.tasks.get(number, ("", ""))
        self.tasks[number] = text_at(call.arguments, "subject") or subject, text_at(call.arguments, "status") or status
        if self.tasks[number] != before:
            if self.talk.events and self.talk.events[-1].act is Act.TODO:
                self.talk.events.pop()
            since_first_item = structs.replace(place, line=self.tasks_since)
            self.talk.add(since_first_item, Speaker.AGENT, Act.TODO, dialogue.checklist(self.tasks.values()))

    def queue(self, place: Origin, entry: LogEntry) -> None:
        """Text typed while the agent works. Some versions log it nowhere else; others again when it is delivered."""
        if not (text := typed_text(text_of(entry.content))):
            return
        if entry.operation == "enqueue" and not text.startswith("/"):
            place.id = f"{entry.timestamp}-{zlib.crc32(text.encode()):08x}" if place.time else ""
            self.queued.append(self.talk.add(place, Speaker.PERSON, text=text))
        elif entry.operation == "popAll":
            self.unqueue(text)

    def attachment(self, place: Origin, attachment: object) -> None:
        if dig(attachment, "type") != "queued_command":
            return
        texts = texts_of(dig(attachment, "prompt"))
        is_typed = dig(attachment, "commandMode") in (None, "prompt") and not dig(attachment, "isMeta")
        if is_typed and is_human(dig(attachment, "origin")):
            self.prompt(place, texts)
        else:
            self.unqueue(typed_text("\n\n".join(texts)))

    def prompt(self, place: Origin, texts: list[str]) -> None:
        if self.queued and not place.aside and (text := typed_text("\n\n".join(texts))) and not self.unqueue(text):
            # The person is at the prompt again, so what they queued before has been delivered. A fork, though,
            # queues its first prompt above the older ones that it copies.
            self.queued = [event for event in self.queued if event.time and place.time and event.time > place.time]
        self.talk.prompt(place, *texts)

    def unqueue(self, text: str) -> bool:
        """Withdraws the queued texts that make up this one: several may be delivered as one prompt."""
        rest, found = f"\n{text}\n", False
        for event in self.queued[::-1]:
            if (whole_lines := f"\n{event.text}\n") in rest:
                rest, found = rest.replace(whole_lines, "\n", 1), True
                self.withdrawn.add(event.line)
                self.queued.remove(event)
        return found
